SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE kept_store.audit (
    project text NOT NULL COLLATE pg_catalog."C",
    writer text NOT NULL COLLATE pg_catalog."C",
    seq bigint NOT NULL,
    at bigint NOT NULL,
    principal text NOT NULL,
    key_name text NOT NULL,
    subject text NOT NULL,
    action text NOT NULL,
    target text NOT NULL COLLATE pg_catalog."C",
    outcome text NOT NULL,
    hash text NOT NULL,
    detail text DEFAULT ''::text NOT NULL
);
CREATE TABLE kept_store.audit_heads (
    project text NOT NULL COLLATE pg_catalog."C",
    writer text NOT NULL COLLATE pg_catalog."C",
    seq bigint NOT NULL,
    hash text NOT NULL
);
CREATE TABLE kept_store.audit_traces (
    project text NOT NULL COLLATE pg_catalog."C",
    writer text NOT NULL COLLATE pg_catalog."C",
    seq bigint NOT NULL,
    trace_id text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE kept_store.broker_authenticators (
    user_key text NOT NULL COLLATE pg_catalog."C",
    body text NOT NULL
);
CREATE TABLE kept_store.broker_connections (
    system text NOT NULL COLLATE pg_catalog."C",
    user_key text NOT NULL COLLATE pg_catalog."C",
    sealed bytea NOT NULL
);
CREATE TABLE kept_store.broker_systems (
    name text NOT NULL COLLATE pg_catalog."C",
    body text NOT NULL
);
CREATE TABLE kept_store.chunk_words (
    rowid bigint NOT NULL,
    words tsvector NOT NULL
);
ALTER TABLE ONLY kept_store.chunk_words ALTER COLUMN words SET STATISTICS 0;
ALTER TABLE ONLY kept_store.chunk_words ALTER COLUMN words SET STORAGE EXTERNAL;
CREATE TABLE kept_store.chunks (
    id bigint NOT NULL,
    trace bigint NOT NULL,
    body bytea NOT NULL
);
ALTER TABLE ONLY kept_store.chunks ALTER COLUMN body SET STATISTICS 0;
ALTER TABLE ONLY kept_store.chunks ALTER COLUMN body SET STORAGE EXTERNAL;
CREATE TABLE kept_store.documents (
    rank bigint NOT NULL,
    project text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C",
    parent text NOT NULL COLLATE pg_catalog."C",
    trace_id text COLLATE pg_catalog."C",
    other_trace_id text COLLATE pg_catalog."C",
    body bytea NOT NULL
);
ALTER TABLE ONLY kept_store.documents ALTER COLUMN id SET STATISTICS 0;
ALTER TABLE ONLY kept_store.documents ALTER COLUMN parent SET STATISTICS 0;
ALTER TABLE ONLY kept_store.documents ALTER COLUMN trace_id SET STATISTICS 0;
ALTER TABLE ONLY kept_store.documents ALTER COLUMN other_trace_id SET STATISTICS 0;
ALTER TABLE ONLY kept_store.documents ALTER COLUMN body SET STATISTICS 0;
CREATE TABLE kept_store.erased_traces (
    project text NOT NULL COLLATE pg_catalog."C",
    anchor text NOT NULL COLLATE pg_catalog."C",
    until bigint NOT NULL
);
CREATE TABLE kept_store.gateway_offboardings (
    id text NOT NULL COLLATE pg_catalog."C",
    revision bigint NOT NULL,
    body text NOT NULL
);
CREATE TABLE kept_store.gateway_overrides (
    id text NOT NULL COLLATE pg_catalog."C",
    revision bigint NOT NULL,
    body text NOT NULL
);
CREATE TABLE kept_store.gateway_revision (
    revision bigint NOT NULL
);
CREATE TABLE kept_store.gateway_servers (
    id text NOT NULL COLLATE pg_catalog."C",
    revision bigint NOT NULL,
    body text NOT NULL
);
CREATE TABLE kept_store.identifier_forms (
    project text NOT NULL COLLATE pg_catalog."C",
    form text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE kept_store.log_words (
    rowid bigint NOT NULL,
    words tsvector NOT NULL
);
ALTER TABLE ONLY kept_store.log_words ALTER COLUMN words SET STATISTICS 0;
ALTER TABLE ONLY kept_store.log_words ALTER COLUMN words SET STORAGE EXTERNAL;
CREATE TABLE kept_store.migrations (
    schema character varying NOT NULL,
    version bigint NOT NULL
);
CREATE TABLE kept_store.projects (
    project text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE kept_store.records (
    seq bigint NOT NULL,
    "timestamp" bigint NOT NULL,
    received_at bigint NOT NULL,
    value double precision,
    project text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C",
    label text NOT NULL COLLATE pg_catalog."C",
    author_id text COLLATE pg_catalog."C",
    stream text COLLATE pg_catalog."C",
    trace_id text COLLATE pg_catalog."C",
    span_id text COLLATE pg_catalog."C",
    environment text,
    service_name text,
    service_version text,
    session_id text,
    thread_id text,
    user_id text COLLATE pg_catalog."C",
    resource_id text,
    run_id text,
    request_id text,
    experiment_id text,
    release text,
    body bytea NOT NULL
);
ALTER TABLE ONLY kept_store.records ALTER COLUMN id SET STATISTICS 0;
ALTER TABLE ONLY kept_store.records ALTER COLUMN label SET STATISTICS 0;
ALTER TABLE ONLY kept_store.records ALTER COLUMN author_id SET STATISTICS 0;
ALTER TABLE ONLY kept_store.records ALTER COLUMN stream SET STATISTICS 0;
ALTER TABLE ONLY kept_store.records ALTER COLUMN trace_id SET STATISTICS 0;
ALTER TABLE ONLY kept_store.records ALTER COLUMN span_id SET STATISTICS 0;
ALTER TABLE ONLY kept_store.records ALTER COLUMN environment SET STATISTICS 0;
ALTER TABLE ONLY kept_store.records ALTER COLUMN service_name SET STATISTICS 0;
ALTER TABLE ONLY kept_store.records ALTER COLUMN service_version SET STATISTICS 0;
ALTER TABLE ONLY kept_store.records ALTER COLUMN session_id SET STATISTICS 0;
ALTER TABLE ONLY kept_store.records ALTER COLUMN thread_id SET STATISTICS 0;
ALTER TABLE ONLY kept_store.records ALTER COLUMN user_id SET STATISTICS 0;
ALTER TABLE ONLY kept_store.records ALTER COLUMN resource_id SET STATISTICS 0;
ALTER TABLE ONLY kept_store.records ALTER COLUMN run_id SET STATISTICS 0;
ALTER TABLE ONLY kept_store.records ALTER COLUMN request_id SET STATISTICS 0;
ALTER TABLE ONLY kept_store.records ALTER COLUMN experiment_id SET STATISTICS 0;
ALTER TABLE ONLY kept_store.records ALTER COLUMN release SET STATISTICS 0;
ALTER TABLE ONLY kept_store.records ALTER COLUMN body SET STATISTICS 0;
ALTER TABLE ONLY kept_store.records ALTER COLUMN body SET STORAGE EXTERNAL;
CREATE TABLE kept_store.rollups (
    key_hash bigint NOT NULL,
    hour bigint NOT NULL,
    count bigint NOT NULL,
    errors bigint NOT NULL,
    model_calls bigint NOT NULL,
    tool_calls bigint NOT NULL,
    unpriced_calls bigint NOT NULL,
    priced_spans bigint NOT NULL,
    cost bigint NOT NULL,
    input_tokens bigint NOT NULL,
    output_tokens bigint NOT NULL,
    cached_input_tokens bigint NOT NULL,
    cache_write_tokens bigint NOT NULL,
    reasoning_tokens bigint NOT NULL,
    project text NOT NULL COLLATE pg_catalog."C",
    unit text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL,
    environment text NOT NULL,
    service_name text NOT NULL,
    service_version text NOT NULL,
    release text NOT NULL,
    latency bytea NOT NULL
);
ALTER TABLE ONLY kept_store.rollups ALTER COLUMN name SET STATISTICS 0;
ALTER TABLE ONLY kept_store.rollups ALTER COLUMN environment SET STATISTICS 0;
ALTER TABLE ONLY kept_store.rollups ALTER COLUMN service_name SET STATISTICS 0;
ALTER TABLE ONLY kept_store.rollups ALTER COLUMN service_version SET STATISTICS 0;
ALTER TABLE ONLY kept_store.rollups ALTER COLUMN release SET STATISTICS 0;
ALTER TABLE ONLY kept_store.rollups ALTER COLUMN latency SET STATISTICS 0;
CREATE SEQUENCE kept_store.row_ids
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE TABLE kept_store.spans (
    trace bigint NOT NULL,
    chunk bigint NOT NULL,
    started_at bigint NOT NULL,
    ended_at bigint NOT NULL,
    received_at bigint NOT NULL,
    cost bigint,
    input_tokens bigint NOT NULL,
    output_tokens bigint NOT NULL,
    cached_input_tokens bigint NOT NULL,
    cache_write_tokens bigint NOT NULL,
    reasoning_tokens bigint NOT NULL,
    failed boolean NOT NULL,
    nested boolean NOT NULL,
    demoted boolean NOT NULL,
    project text NOT NULL COLLATE pg_catalog."C",
    span_id text NOT NULL COLLATE pg_catalog."C",
    parent_span_id text COLLATE pg_catalog."C",
    name text NOT NULL,
    type text NOT NULL,
    tags json,
    model text,
    provider text,
    response_id text,
    tool text,
    environment text,
    service_name text,
    service_version text,
    session_id text,
    thread_id text,
    user_id text COLLATE pg_catalog."C",
    resource_id text,
    run_id text,
    request_id text,
    experiment_id text,
    release text
);
ALTER TABLE ONLY kept_store.spans ALTER COLUMN span_id SET STATISTICS 0;
ALTER TABLE ONLY kept_store.spans ALTER COLUMN parent_span_id SET STATISTICS 0;
ALTER TABLE ONLY kept_store.spans ALTER COLUMN name SET STATISTICS 0;
ALTER TABLE ONLY kept_store.spans ALTER COLUMN tags SET STATISTICS 0;
ALTER TABLE ONLY kept_store.spans ALTER COLUMN model SET STATISTICS 0;
ALTER TABLE ONLY kept_store.spans ALTER COLUMN provider SET STATISTICS 0;
ALTER TABLE ONLY kept_store.spans ALTER COLUMN response_id SET STATISTICS 0;
ALTER TABLE ONLY kept_store.spans ALTER COLUMN tool SET STATISTICS 0;
ALTER TABLE ONLY kept_store.spans ALTER COLUMN environment SET STATISTICS 0;
ALTER TABLE ONLY kept_store.spans ALTER COLUMN service_name SET STATISTICS 0;
ALTER TABLE ONLY kept_store.spans ALTER COLUMN service_version SET STATISTICS 0;
ALTER TABLE ONLY kept_store.spans ALTER COLUMN session_id SET STATISTICS 0;
ALTER TABLE ONLY kept_store.spans ALTER COLUMN thread_id SET STATISTICS 0;
ALTER TABLE ONLY kept_store.spans ALTER COLUMN user_id SET STATISTICS 0;
ALTER TABLE ONLY kept_store.spans ALTER COLUMN resource_id SET STATISTICS 0;
ALTER TABLE ONLY kept_store.spans ALTER COLUMN run_id SET STATISTICS 0;
ALTER TABLE ONLY kept_store.spans ALTER COLUMN request_id SET STATISTICS 0;
ALTER TABLE ONLY kept_store.spans ALTER COLUMN experiment_id SET STATISTICS 0;
ALTER TABLE ONLY kept_store.spans ALTER COLUMN release SET STATISTICS 0;
CREATE TABLE kept_store.subjects (
    project text NOT NULL COLLATE pg_catalog."C",
    user_id text NOT NULL COLLATE pg_catalog."C",
    trace_id text NOT NULL COLLATE pg_catalog."C"
);
ALTER TABLE ONLY kept_store.subjects ALTER COLUMN user_id SET STATISTICS 0;
ALTER TABLE ONLY kept_store.subjects ALTER COLUMN trace_id SET STATISTICS 0;
CREATE TABLE kept_store.traces (
    id bigint NOT NULL,
    started_at bigint NOT NULL,
    ended_at bigint NOT NULL,
    received_at bigint NOT NULL,
    span_count bigint NOT NULL,
    named_by_start bigint NOT NULL,
    named_by_end bigint NOT NULL,
    model_calls bigint NOT NULL,
    tool_calls bigint NOT NULL,
    unpriced_calls bigint NOT NULL,
    priced_spans bigint NOT NULL,
    cost bigint NOT NULL,
    input_tokens bigint NOT NULL,
    output_tokens bigint NOT NULL,
    cached_input_tokens bigint NOT NULL,
    cache_write_tokens bigint NOT NULL,
    reasoning_tokens bigint NOT NULL,
    from_root integer NOT NULL,
    revised boolean NOT NULL,
    failed boolean NOT NULL,
    named_by_root boolean NOT NULL,
    project text NOT NULL COLLATE pg_catalog."C",
    trace_id text NOT NULL COLLATE pg_catalog."C",
    conversation text COLLATE pg_catalog."C",
    name text NOT NULL,
    named_by_span text NOT NULL,
    models json,
    tags json,
    environment text,
    service_name text,
    service_version text,
    session_id text,
    thread_id text COLLATE pg_catalog."C",
    user_id text COLLATE pg_catalog."C",
    resource_id text COLLATE pg_catalog."C",
    run_id text COLLATE pg_catalog."C",
    request_id text COLLATE pg_catalog."C",
    experiment_id text COLLATE pg_catalog."C",
    release text
);
ALTER TABLE ONLY kept_store.traces ALTER COLUMN trace_id SET STATISTICS 0;
ALTER TABLE ONLY kept_store.traces ALTER COLUMN conversation SET STATISTICS 0;
ALTER TABLE ONLY kept_store.traces ALTER COLUMN name SET STATISTICS 0;
ALTER TABLE ONLY kept_store.traces ALTER COLUMN named_by_span SET STATISTICS 0;
ALTER TABLE ONLY kept_store.traces ALTER COLUMN models SET STATISTICS 0;
ALTER TABLE ONLY kept_store.traces ALTER COLUMN tags SET STATISTICS 0;
ALTER TABLE ONLY kept_store.traces ALTER COLUMN environment SET STATISTICS 0;
ALTER TABLE ONLY kept_store.traces ALTER COLUMN service_name SET STATISTICS 0;
ALTER TABLE ONLY kept_store.traces ALTER COLUMN service_version SET STATISTICS 0;
ALTER TABLE ONLY kept_store.traces ALTER COLUMN session_id SET STATISTICS 0;
ALTER TABLE ONLY kept_store.traces ALTER COLUMN thread_id SET STATISTICS 0;
ALTER TABLE ONLY kept_store.traces ALTER COLUMN user_id SET STATISTICS 0;
ALTER TABLE ONLY kept_store.traces ALTER COLUMN resource_id SET STATISTICS 0;
ALTER TABLE ONLY kept_store.traces ALTER COLUMN run_id SET STATISTICS 0;
ALTER TABLE ONLY kept_store.traces ALTER COLUMN request_id SET STATISTICS 0;
ALTER TABLE ONLY kept_store.traces ALTER COLUMN experiment_id SET STATISTICS 0;
ALTER TABLE ONLY kept_store.traces ALTER COLUMN release SET STATISTICS 0;
INSERT INTO kept_store.audit VALUES ('default', 'raqmt523j4zz', 1, 1798562601025721430, 'mcp-portal-bff', '', 'sha256:e0419dceb49c0e3ec7ff5a0f', 'gateway_admin', 'jira', 'served', '70e36d1d98fbac92abcd53dcf386789d632b50959a78c2d54fe454688225f0fc', '{"request_id":"01a2c2af-5830-7a02-8c05-f5acea61a91a","operation":"PUT /broker/v1/admin/systems/:system"}');
INSERT INTO kept_store.audit VALUES ('default', 'raqmt523j4zz', 2, 1798562601050119580, 'mcp-portal-bff', '', 'sha256:e0419dceb49c0e3ec7ff5a0f', 'gateway_admin', 'jira', 'served', '3e3ff66b8b0a4a925c8e080044ca914414cc3dc7b201f7e7290c7b3e58045752', '{"request_id":"01a2c2af-5842-7362-a8c3-c534fffe862c","operation":"POST /admin/v1/servers"}');
INSERT INTO kept_store.audit VALUES ('default', 'raqmt523j4zz', 3, 1798562601065570753, 'mcp-portal-bff', '', 'sha256:e0419dceb49c0e3ec7ff5a0f', 'gateway_admin', 'jira', 'served', '2016b8edbde3286418ffde873c380ce8ad81d03a67146a60e6d21c0d87722ef7', '{"request_id":"01a2c2af-585a-7742-ac39-ec8589763ae5","operation":"POST /admin/v1/servers/:system/connection/approve","trust":"plain"}');
INSERT INTO kept_store.audit VALUES ('default', 'raqmt523j4zz', 4, 1798562601076467195, 'mcp-portal-bff', '', 'sha256:e0419dceb49c0e3ec7ff5a0f', 'gateway_admin', 'jira', 'served', 'd7c6c29fcd1c367a2b6b3abe50d9a935d0f04fd9e47330a14b6eee7d864b4ecd', '{"request_id":"01a2c2af-586e-7752-ad2a-59e4e9c53265","operation":"POST /admin/v1/servers/:system/tools/approve","tools":{"echo":{"hash":"sha256:a33feff939dad6708f726054c7cbb5459850a1fd47e8343fd1fc805d6bec5acf","risk":"READ_ONLY"},"wait":{"hash":"sha256:cfa1b3e7fe5832a8ca712d4759d45fe141cfa599d4db0c759308d45116e851ea","risk":"UPDATE"},"wipe":{"hash":"sha256:fc7b8014c7d37e2644177bad569a9d43fe50a9fa904d2920b6f956a26d521aca","risk":"DESTRUCTIVE"}}}');
INSERT INTO kept_store.audit VALUES ('default', 'raqmt523j4zz', 5, 1798562601089216692, 'mcp-portal-bff', '', 'sha256:e0419dceb49c0e3ec7ff5a0f', 'gateway_admin', 'jira', 'served', '8277164c4a5a7cefb18033bb53a48fdfecb7794340a48cab759dcc25ab4c9d8d', '{"request_id":"01a2c2af-5874-7dc6-8128-87918053ef6a","operation":"PUT /admin/v1/servers/:system/policies","hash":"sha256:416810365b4861c19fd911c3ef809e630175a3467b8e4d2a91d6e1d64fb82138"}');
INSERT INTO kept_store.audit VALUES ('default', 'raqmt523j4zz', 6, 1798562601093068705, 'mcp-portal-bff', '', 'sha256:e0419dceb49c0e3ec7ff5a0f', 'gateway_admin', 'jira', 'served', 'dbadbf37c73cc4b02985877939e908eefa4c6a2cfaa951a9a2e5585324a4b084', '{"request_id":"01a2c2af-5881-7839-918b-c8c197699b05","operation":"POST /admin/v1/servers/:system/policies/approve","hash":"sha256:416810365b4861c19fd911c3ef809e630175a3467b8e4d2a91d6e1d64fb82138"}');
INSERT INTO kept_store.audit VALUES ('default', 'raqmt523j4zz', 7, 1798562601097704117, 'mcp-portal-bff', '', 'sha256:e0419dceb49c0e3ec7ff5a0f', 'gateway_admin', 'wiki', 'served', '3b8e8b47447053f2ee8ddea74418295027fa6e3705d70b01d1512953c9cb9c7a', '{"request_id":"01a2c2af-5886-710d-ada0-79a74562e027","operation":"PUT /broker/v1/admin/systems/:system"}');
INSERT INTO kept_store.audit VALUES ('default', 'raqmt523j4zz', 8, 1798562601103978132, 'mcp-portal-bff', '', 'sha256:e0419dceb49c0e3ec7ff5a0f', 'gateway_admin', 'wiki', 'served', '3d0275c821375b706e6a4588a8ce816cb97c051ae6f226e019e8f9c842818435', '{"request_id":"01a2c2af-5889-7f2a-a4ca-26b26970cf81","operation":"POST /admin/v1/servers"}');
INSERT INTO kept_store.audit VALUES ('default', 'raqmt523j4zz', 9, 1798562601119174597, 'mcp-portal-bff', '', 'sha256:e0419dceb49c0e3ec7ff5a0f', 'gateway_admin', 'wiki', 'served', 'ce9e29aa416d2182ce0fd00d844a29e3337288c03f0057b61405f694142f8dde', '{"request_id":"01a2c2af-5890-743a-a4c7-f3dc870ab457","operation":"POST /admin/v1/servers/:system/connection/approve","trust":"plain"}');
INSERT INTO kept_store.audit VALUES ('default', 'raqmt523j4zz', 10, 1798562601135765317, 'mcp-portal-bff', '', 'sha256:e0419dceb49c0e3ec7ff5a0f', 'gateway_admin', 'wiki', 'served', '78df22f970a9506a2775d5d50aba35863cca9d96502ab4e6727fc74dc187df90', '{"request_id":"01a2c2af-58a2-73a6-b1c0-1909724aef88","operation":"POST /admin/v1/servers/:system/tools/approve","tools":{"echo":{"hash":"sha256:a33feff939dad6708f726054c7cbb5459850a1fd47e8343fd1fc805d6bec5acf","risk":"READ_ONLY"},"wait":{"hash":"sha256:cfa1b3e7fe5832a8ca712d4759d45fe141cfa599d4db0c759308d45116e851ea","risk":"UPDATE"},"wipe":{"hash":"sha256:fc7b8014c7d37e2644177bad569a9d43fe50a9fa904d2920b6f956a26d521aca","risk":"DESTRUCTIVE"}}}');
INSERT INTO kept_store.audit VALUES ('default', 'raqmt523j4zz', 11, 1798562601138755624, 'mcp-portal-bff', '', 'sha256:e0419dceb49c0e3ec7ff5a0f', 'gateway_admin', 'wiki', 'served', 'f0dfabbd291b68664f42cdd2cf91e5915e3e19917ec407b17475c8f3c6818724', '{"request_id":"01a2c2af-58b0-70d5-8f5d-6c1139f7510f","operation":"PUT /admin/v1/servers/:system/policies","hash":"sha256:416810365b4861c19fd911c3ef809e630175a3467b8e4d2a91d6e1d64fb82138"}');
INSERT INTO kept_store.audit VALUES ('default', 'raqmt523j4zz', 12, 1798562601142142826, 'mcp-portal-bff', '', 'sha256:e0419dceb49c0e3ec7ff5a0f', 'gateway_admin', 'wiki', 'served', 'a18a979a212abcfeda27e9a84938739deabb60cd222dd3ebb839dfd4d9f245f1', '{"request_id":"01a2c2af-58b3-724d-8895-22156964afdd","operation":"POST /admin/v1/servers/:system/policies/approve","hash":"sha256:416810365b4861c19fd911c3ef809e630175a3467b8e4d2a91d6e1d64fb82138"}');
INSERT INTO kept_store.audit VALUES ('default', 'raqmt523j4zz', 13, 1798562601146255979, 'mcp-portal-bff', '', 'sha256:e0419dceb49c0e3ec7ff5a0f', 'gateway_admin', 'build', 'served', '519138c45edafb469e6cc0b83aa7e94b983956f31de4fc933a933c1b3418715c', '{"request_id":"01a2c2af-58b6-7653-b422-9b0749c4e4c3","operation":"PUT /broker/v1/admin/systems/:system"}');
INSERT INTO kept_store.audit VALUES ('default', 'raqmt523j4zz', 14, 1798562601149855648, 'mcp-portal-bff', '', 'sha256:e0419dceb49c0e3ec7ff5a0f', 'gateway_admin', 'build', 'served', '643320e7792887008354413ee148c4c94a57f5a5ff73178f5db6911b543759f1', '{"request_id":"01a2c2af-58ba-7c63-bc64-006c15d3c73d","operation":"POST /admin/v1/servers"}');
INSERT INTO kept_store.audit VALUES ('default', 'raqmt523j4zz', 15, 1798562601165996925, 'mcp-portal-bff', '', 'sha256:e0419dceb49c0e3ec7ff5a0f', 'gateway_admin', 'build', 'served', '80cb29e0e93a38fbdb494c919cd3e290e3a710961f9a292a6373b77b88712eb0', '{"request_id":"01a2c2af-58be-7419-8924-57f13674f45a","operation":"POST /admin/v1/servers/:system/connection/approve","trust":"plain"}');
INSERT INTO kept_store.audit VALUES ('default', 'raqmt523j4zz', 16, 1798562601170562707, 'mcp-portal-bff', '', 'sha256:e0419dceb49c0e3ec7ff5a0f', 'gateway_admin', 'build', 'served', '63beab1fc82ac430d0f595cff464122133e156ec421cd45883add71badd7ab1b', '{"request_id":"01a2c2af-58cf-73c4-b017-1d9827711584","operation":"POST /admin/v1/servers/:system/tools/approve","tools":{"echo":{"hash":"sha256:a33feff939dad6708f726054c7cbb5459850a1fd47e8343fd1fc805d6bec5acf","risk":"READ_ONLY"},"wait":{"hash":"sha256:cfa1b3e7fe5832a8ca712d4759d45fe141cfa599d4db0c759308d45116e851ea","risk":"UPDATE"},"wipe":{"hash":"sha256:fc7b8014c7d37e2644177bad569a9d43fe50a9fa904d2920b6f956a26d521aca","risk":"DESTRUCTIVE"}}}');
INSERT INTO kept_store.audit VALUES ('default', 'raqmt523j4zz', 17, 1798562601179812261, 'mcp-portal-bff', '', 'sha256:e0419dceb49c0e3ec7ff5a0f', 'gateway_admin', 'build', 'served', '3f8aeed39a1d013fc1170bf4ee484eff7be23924aef6eefae00986e0437206ce', '{"request_id":"01a2c2af-58d5-7b52-a744-c8cf64090348","operation":"PUT /admin/v1/servers/:system/policies","hash":"sha256:416810365b4861c19fd911c3ef809e630175a3467b8e4d2a91d6e1d64fb82138"}');
INSERT INTO kept_store.audit VALUES ('default', 'raqmt523j4zz', 18, 1798562601186150877, 'mcp-portal-bff', '', 'sha256:e0419dceb49c0e3ec7ff5a0f', 'gateway_admin', 'build', 'served', '5025d58485c2ca263afbbee87eb1682ec06e2ad60253b2bc06da577bc8f12695', '{"request_id":"01a2c2af-58dc-71f9-b006-3ec58c576298","operation":"POST /admin/v1/servers/:system/policies/approve","hash":"sha256:416810365b4861c19fd911c3ef809e630175a3467b8e4d2a91d6e1d64fb82138"}');
INSERT INTO kept_store.audit VALUES ('default', 'raqmt523j4zz', 19, 1798562601188314344, 'mcp-portal-bff', '', 'sha256:e0419dceb49c0e3ec7ff5a0f', 'gateway_admin', 'jira', 'served', '1f679f2fba69dfdfc296b8fa8391778a8691744c5ffd27833b15cfee1cef60e7', '{"request_id":"01a2c2af-58e2-767d-ac22-1bf8d0c8acbe","operation":"PUT /broker/v1/admin/systems/:system"}');
INSERT INTO kept_store.audit VALUES ('default', 'raqmt523j4zz', 20, 1798562601190060247, 'mcp-portal-bff', '', 'sha256:59bdec0eac706cf99e37191d', 'broker_connection', 'jira', 'served', 'f9dda8f4d86a4e33e3cab59e4cfc4df2dae49b7914666b5d2bee083ec20e978c', '{"request_id":"01a2c2af-58e4-7a4f-af34-cc1a6421a3f8","operation":"PUT /broker/v1/me/connections/:system"}');
INSERT INTO kept_store.audit VALUES ('default', 'raqmt523j4zz', 21, 1798562601193062777, 'mcp-portal-bff', '', 'sha256:e0419dceb49c0e3ec7ff5a0f', 'gateway_admin', 'wiki', 'served', '78f619db4a918d31f1e3c642d4980403360bbd10ea5a04fc9e6b46892ba8d6d2', '{"request_id":"01a2c2af-58e6-7648-997a-a8ecce0b0013","operation":"PUT /broker/v1/admin/systems/:system"}');
INSERT INTO kept_store.audit VALUES ('default', 'raqmt523j4zz', 22, 1798562601198755883, 'mcp-portal-bff', '', 'sha256:59bdec0eac706cf99e37191d', 'broker_connection', 'wiki', 'served', 'ae129f4994ed03e7364f41075671cf23e328002abf187d4d7919b7c3fcdd70f2', '{"request_id":"01a2c2af-58ec-75c5-aba4-866f3ee023bb","operation":"POST /broker/v1/me/connections/:system/oauth/complete"}');
INSERT INTO kept_store.audit VALUES ('default', 'raqmt523j4zz', 23, 1798562601201374643, 'mcp-portal-bff', '', 'sha256:e0419dceb49c0e3ec7ff5a0f', 'gateway_admin', 'mail', 'served', '72b29dc505b89785e02bbe004b4a44cb1402fe23d4449497ada4319ed24efac2', '{"request_id":"01a2c2af-58ef-70e9-94cd-5eed34f64e5b","operation":"PUT /broker/v1/admin/systems/:system"}');
INSERT INTO kept_store.audit VALUES ('default', 'raqmt523j4zz', 24, 1798562601205702438, 'mcp-portal-bff', '', 'sha256:e0419dceb49c0e3ec7ff5a0f', 'gateway_admin', 'build', 'served', 'b6376e0d0db84b02d2ac535a26daa25b5caf94a81c44b1f714979772b013d56d', '{"request_id":"01a2c2af-58f1-7e97-bb28-47bc41cdd8ea","operation":"PUT /broker/v1/admin/systems/:system"}');
INSERT INTO kept_store.audit VALUES ('default', 'raqmt523j4zz', 25, 1798562601210889585, 'mcp-portal-bff', '', 'sha256:59bdec0eac706cf99e37191d', 'broker_authenticator', '', 'served', 'd1631c8800d89d8d63979258ac2d0265785031eddda9dfcdb661ba5b2c8870bd', '{"request_id":"01a2c2af-58f6-72c9-aa58-de2f4e5b7dd7","operation":"POST /broker/v1/me/authenticator"}');
INSERT INTO kept_store.audit VALUES ('default', 'raqmt523j4zz', 26, 1798562601212700220, 'mcp-portal-bff', '', 'sha256:59bdec0eac706cf99e37191d', 'broker_authenticator', '', 'served', '5f9db040f466c302544650aec5e51d255287f26ad75a9385c75abfd207aafaec', '{"request_id":"01a2c2af-58fb-72b2-aae0-02cd32ee998b","operation":"POST /broker/v1/me/authenticator/confirm"}');
INSERT INTO kept_store.audit VALUES ('default', 'raqmt523j4zz', 27, 1798562601220600394, 'mcp-portal-bff', '', 'sha256:e0419dceb49c0e3ec7ff5a0f', 'gateway_admin', 'jira', 'served', 'dae883c1dedf837114c179d86fafa5078aa6d841c41ba1042ffef1f650bc2133', '{"request_id":"01a2c2af-58fd-713d-a25c-cc9a4aa1536b","operation":"PUT /admin/v1/servers/:system/policies","hash":"sha256:bacfa3fab8b34a87fbe68d2b949b8fb62bc093942a84fd9a08543f15a0b63ee2"}');
INSERT INTO kept_store.audit VALUES ('default', 'raqmt523j4zz', 28, 1798562601232260999, 'mcp-portal-bff', '', 'sha256:e0419dceb49c0e3ec7ff5a0f', 'gateway_admin', 'jira', 'served', '785435a1d1bd69ee93f3dcdc5ae5e571a8170a2e83d1642815126bcb9959fe4f', '{"request_id":"01a2c2af-5908-7108-9731-bc80eb470bb9","operation":"PUT /admin/v1/servers/:system/scope-mapping","hash":"sha256:ef2afd47983476fca7ad20802edb9841b621ff6a1cd879e3a1637d8278f36009"}');
INSERT INTO kept_store.audit VALUES ('default', 'raqmt523j4zz', 29, 1798562601236731452, 'mcp-portal-bff', '', 'sha256:e0419dceb49c0e3ec7ff5a0f', 'gateway_admin', 'jira__wait', 'served', '8a8af24850f48d7346375d0d166563d2e90a930db681a2e53d6ce222f3558f81', '{"request_id":"01a2c2af-5911-7b1b-96eb-2f70647b4f8a","operation":"PUT /admin/v1/servers/:system/tools/:tool/kill-switch"}');
INSERT INTO kept_store.audit VALUES ('default', 'raqmt523j4zz', 30, 1798562601241553394, 'mcp-portal-bff', '', 'sha256:e0419dceb49c0e3ec7ff5a0f', 'gateway_admin', 'not-eve', 'served', '3587859d5e019864057342fc86ab3a87709b05e9859b01162b58db8aec636a45', '{"request_id":"01a2c2af-5914-7f13-8493-6a839744da13","operation":"POST /admin/v1/overrides","hash":"sha256:20effd6b8c31a72bac82c834178b181c76fa9de9f54aff95224f3888944dc54f"}');
INSERT INTO kept_store.audit VALUES ('default', 'raqmt523j4zz', 31, 1798562601251408974, 'mcp-offboarding', '', 'sha256:9f183cf66cad2ab98e56a276', 'offboard', '', 'served', 'e73650306c20b200a6c1ac2b8d69b1ea9f62e5b8c6c7a6c1ad3eb60a3580cde3', '{"request_id":"01a2c2af-5920-7861-b052-c4aad62e787a","operation":"POST /internal/v1/offboard"}');
INSERT INTO kept_store.audit VALUES ('default', 'raqmt523j4zz', 32, 1798562601253454500, 'agent', '', 'sha256:59bdec0eac706cf99e37191d', 'gateway_call', 'jira__echo', 'served', 'c4f8fd919f2492d8273bf63ecb6bf3898a6003db5c64e36f934580a8dfd3b057', '{"request_id":"01a2c2af-5923-7d2d-8dcc-e95a26286077","reason":"allowed","policies":["staff"],"trace_id":"fa6536153920f0ffe3d2cf5ebe86175c","tool_hash":"sha256:a33feff939dad6708f726054c7cbb5459850a1fd47e8343fd1fc805d6bec5acf","policies_hash":"sha256:416810365b4861c19fd911c3ef809e630175a3467b8e4d2a91d6e1d64fb82138"}');
INSERT INTO kept_store.audit_heads VALUES ('default', 'raqmt523j4zz', 32, 'c4f8fd919f2492d8273bf63ecb6bf3898a6003db5c64e36f934580a8dfd3b057');
INSERT INTO kept_store.broker_authenticators VALUES ('fdee430d40bd57deeac186cd9790033d0f06f909a8806e7ce6e717ab7c7d5029', '{"Seed":"AZHQkZFlLvOE6jLjaAnvw5gGncRI5P5DEyayNj1c/JPfd86wS/9Hg/VzSvjssWltWcrhaldS3xRAXUjONGnZaMDf/BtXbwsY+7MjJSWUHBuzpk+KDO9lagY1vcSSMvk/z3afWBoLlzbQvei9nvRel3+OGO6NOvWsFg==","Enrolled":true,"LastStep":59952086,"Failures":null,"LockedUntil":"0001-01-01T00:00:00Z"}');
INSERT INTO kept_store.broker_connections VALUES ('jira', 'fdee430d40bd57deeac186cd9790033d0f06f909a8806e7ce6e717ab7c7d5029', '\x01031006ef9ea413d7a32d5af50262e606abf907b6c94d606692170e72ccc10c15be48b7ba4382383da0241cc145d6c1b67d2305b7f8b4baccbc0fbf3ce35fa15eb61487623ce582cd9b108773d79fab88cb39e6b1907eabba0fffb1bf3acac1b0173bb607de4c83fb73f6ec66a48577f595812383146ccd');
INSERT INTO kept_store.broker_connections VALUES ('wiki', 'e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855', '\x01853931bb1e8a253883189271ee6c0de0ee3414e044d0094ada0d9ad8fd42aaa6e1173286576e25cfb4e1ed97f6eea69e606b9e35f6898c8b069465b3f3fd8a487d7be35e112c1a167b605cb87a229ea2262a6426f0f1d6f57b6744fa32fb2263d62bc1334ec73e7a8bb4');
INSERT INTO kept_store.broker_connections VALUES ('wiki', 'fdee430d40bd57deeac186cd9790033d0f06f909a8806e7ce6e717ab7c7d5029', '\x010d6f1e33555cd0f4dfeba40c1b677a0d1d2b6a6dd2f4d30ebf3fcd1ae37b6d10df6a2243779b974df52980dff516aba00c20cd9b09df360ae5cba1a86f50a82501173356f8f33eab189157d0785f605932f6f6dc47efdb749df20f419bfcbf7a898fa65382e6962d8a06b3a2be61913e8c669168e6bd');
INSERT INTO kept_store.broker_connections VALUES ('mail', 'e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855', '\x0187a8dd2f5ebb398d673864f2dc01e926585bfe2fdb6931484e33d9d2e35b567c876352d677e73a9d87b28e011a75ceba1e059a1aced37b4afe477be1218424154d3e5e48952815122ced11d3d8ee92db8daf99a3c5dd8a061bd567ab5adcba7290bf7e43b833fdd8eb18');
INSERT INTO kept_store.broker_systems VALUES ('jira', '{"Name":"jira","Kind":"user-secret","Header":"Authorization","Scheme":"Bearer","Hint":"Un jeton d''accès","OAuth":{"AuthorizeURL":"","TokenURL":"","RevokeURL":"","ClientID":"","Resource":"","Scopes":null,"SecretSet":false}}');
INSERT INTO kept_store.broker_systems VALUES ('wiki', '{"Name":"wiki","Kind":"user-oauth","Header":"Authorization","Scheme":"Bearer","Hint":"","OAuth":{"AuthorizeURL":"http://127.0.0.1:45165/authorize","TokenURL":"http://127.0.0.1:45165/token","RevokeURL":"","ClientID":"mcpd","Resource":"","Scopes":["read"],"SecretSet":true}}');
INSERT INTO kept_store.broker_systems VALUES ('mail', '{"Name":"mail","Kind":"user-oauth","Header":"Authorization","Scheme":"Bearer","Hint":"","OAuth":{"AuthorizeURL":"http://127.0.0.1:38573/authorize","TokenURL":"http://127.0.0.1:38573/token","RevokeURL":"","ClientID":"mcpd","Resource":"","Scopes":["read"],"SecretSet":true}}');
INSERT INTO kept_store.broker_systems VALUES ('build', '{"Name":"build","Kind":"service-account","Header":"Authorization","Scheme":"Bearer","Hint":"","OAuth":{"AuthorizeURL":"","TokenURL":"","RevokeURL":"","ClientID":"","Resource":"","Scopes":null,"SecretSet":false}}');
INSERT INTO kept_store.chunk_words VALUES (2, '''0'' ''00'' ''01'' ''01a2c2af'' ''01f24e7b09c4c762'' ''07'' ''2'' ''2026'' ''28'' ''303'' ''5923'' ''7d2d'' ''8dcc'' ''abc'' ''accept'' ''agent'' ''application'' ''arguments'' ''authorization'' ''bdd3b56b8b6d6405'' ''body'' ''call'' ''clientcapabilities'' ''content'' ''devel'' ''e95a26286077'' ''echo'' ''event'' ''fa6536153920f0ffe3d2cf5ebe86175c'' ''gateway'' ''header'' ''id'' ''io'' ''jira'' ''json'' ''jsonrpc'' ''length'' ''mcp'' ''mcpd'' ''meta'' ''method'' ''modelcontextprotocol'' ''name'' ''params'' ''project'' ''protocol'' ''protocolversion'' ''redacted'' ''request'' ''stream'' ''text'' ''token'' ''tools'' ''traceparent'' ''type'' ''user'' ''version'' ''x''');
INSERT INTO kept_store.chunks VALUES (2, 1, '\x28b52ffd645d03d51200e2e8772700af380010d2630f414a188842fa227405671cc38705ce820010444000530b5c0a5f5555bb0b3c00dbf69e9c817fefc995151b355e7f0eb16af3f78b3beb648d1aaf6bef193787aab06ef867bb6cef5c3bfdde18dcd72cefb139f4cff60a01e5efda7b73eaacfefcefb29a98b066d7002edfb6cb37128126493445509ab08b514a9c8c64c441a289e430308a117c40f2c075c69c0a6e70124c411d9c81ab31c149586cc1d2d18117dc30e3648d574fce501cc6d9c3f7b9dcf2eef07d2eb7bc3b06aa897c4105cb7b82ab31816bc7010241349d998ce07a724f5af93e97ef4572472819b34c5a35cca830aa690ee5fb5cbe1764ac33d7932dd8d118dc01cfa4d9c63169d5305656adf06b79dfae1c23e5abbd2fc612b2e6fb7cb76dfbee3e20174d912810271015618108f3805c94228f49c2144b98184908633010068a2610e93141a409621c044dc660e508b1e6aa2baba26085959e5c595112b908e4a6088a26ad328c211c168db429561b837bd268b1a4578356b0f99aa09ac87cc1f9dd7db6ef6e8580d2913714abdf5ded653df9e26430f8ddd5b20b62b05a168c8ecca2b4a9a6f9922081494e94849a240a222525abefeef3dd851ad177f77d7763c526cd36df5dedfbbe1d49a9aff6e70693662c4c445405061d8e8544b019b8252c00450d2580fcae4c07eb33ff9482f0684110b4624849ab6a1e6c8c7e84591beac5f6b8b28da1e71e17ba444057be5b3739429ea10a80409cb1400c5d3a841f10f03910a0e4f028ec225f8734dac6920d1068d91a0140151a3da118586424b15f174ade539604d70742815b8a2a68a9ad1d55b6d0629a01435bab11');
INSERT INTO kept_store.gateway_offboardings VALUES ('283bb9deef02e6843abfb538efa1eca70801bd8a701c3f98191e123496339247', 23, '"2026-12-29T16:43:21.248572505Z"');
INSERT INTO kept_store.gateway_overrides VALUES ('not-eve', 22, '{"ID":"not-eve","System":"","Text":"forbid(principal == User::\"eve\", action, resource);"}');
INSERT INTO kept_store.gateway_revision VALUES (23);
INSERT INTO kept_store.gateway_servers VALUES ('wiki', 12, '{"System":"wiki","Endpoint":{"URL":"http://127.0.0.1:38573/mcp","Trust":"plain","Pin":""},"Manifest":false,"Certificate":null,"Killed":null,"LastError":{"Code":"","Message":""},"Risks":null,"Policies":"@id(\"staff\") permit(principal in Group::\"staff\", action, resource);","Approved":true,"Pending":null,"Scopes":{"Groups":null,"Arguments":null},"Offer":{"Revisions":["2026-07-28"],"Capabilities":{"prompts":{},"tools":{}}},"Tools":{"echo":{"Absent":false,"Proposed":"READ_ONLY","Risk":"READ_ONLY","Killed":null,"Seen":{"Name":"echo","Hash":"sha256:a33feff939dad6708f726054c7cbb5459850a1fd47e8343fd1fc805d6bec5acf","Problem":"","Object":{"annotations":{"readOnlyHint":true},"description":"Says it back.","inputSchema":{"properties":{"project":{"type":"string"},"region":{"type":"string","x-mcp-header":"Region"}},"type":"object"},"name":"echo"}},"Pinned":{"Name":"echo","Hash":"sha256:a33feff939dad6708f726054c7cbb5459850a1fd47e8343fd1fc805d6bec5acf","Problem":"","Object":{"annotations":{"readOnlyHint":true},"description":"Says it back.","inputSchema":{"properties":{"project":{"type":"string"},"region":{"type":"string","x-mcp-header":"Region"}},"type":"object"},"name":"echo"}}},"wait":{"Absent":false,"Proposed":"UPDATE","Risk":"UPDATE","Killed":null,"Seen":{"Name":"wait","Hash":"sha256:cfa1b3e7fe5832a8ca712d4759d45fe141cfa599d4db0c759308d45116e851ea","Problem":"","Object":{"annotations":{"destructiveHint":false},"inputSchema":{"properties":{"project":{"type":"string"},"region":{"type":"string","x-mcp-header":"Region"}},"type":"object"},"name":"wait"}},"Pinned":{"Name":"wait","Hash":"sha256:cfa1b3e7fe5832a8ca712d4759d45fe141cfa599d4db0c759308d45116e851ea","Problem":"","Object":{"annotations":{"destructiveHint":false},"inputSchema":{"properties":{"project":{"type":"string"},"region":{"type":"string","x-mcp-header":"Region"}},"type":"object"},"name":"wait"}}},"wipe":{"Absent":false,"Proposed":"DESTRUCTIVE","Risk":"DESTRUCTIVE","Killed":null,"Seen":{"Name":"wipe","Hash":"sha256:fc7b8014c7d37e2644177bad569a9d43fe50a9fa904d2920b6f956a26d521aca","Problem":"","Object":{"inputSchema":{"properties":{"project":{"type":"string"},"region":{"type":"string","x-mcp-header":"Region"}},"type":"object"},"name":"wipe"}},"Pinned":{"Name":"wipe","Hash":"sha256:fc7b8014c7d37e2644177bad569a9d43fe50a9fa904d2920b6f956a26d521aca","Problem":"","Object":{"inputSchema":{"properties":{"project":{"type":"string"},"region":{"type":"string","x-mcp-header":"Region"}},"type":"object"},"name":"wipe"}}}}}');
INSERT INTO kept_store.gateway_servers VALUES ('jira', 21, '{"System":"jira","Endpoint":{"URL":"http://127.0.0.1:38573/mcp","Trust":"plain","Pin":""},"Manifest":false,"Certificate":null,"Killed":null,"LastError":{"Code":"","Message":""},"Risks":null,"Policies":"@id(\"staff\") permit(principal in Group::\"staff\", action, resource);","Approved":true,"Pending":"permit(principal, action, resource);","Scopes":{"Groups":{"staff":["project/ABC"]},"Arguments":{"echo":{"project":"project"}}},"Offer":{"Revisions":["2026-07-28"],"Capabilities":{"prompts":{},"tools":{}}},"Tools":{"echo":{"Absent":false,"Proposed":"READ_ONLY","Risk":"READ_ONLY","Killed":null,"Seen":{"Name":"echo","Hash":"sha256:a33feff939dad6708f726054c7cbb5459850a1fd47e8343fd1fc805d6bec5acf","Problem":"","Object":{"annotations":{"readOnlyHint":true},"description":"Says it back.","inputSchema":{"properties":{"project":{"type":"string"},"region":{"type":"string","x-mcp-header":"Region"}},"type":"object"},"name":"echo"}},"Pinned":{"Name":"echo","Hash":"sha256:a33feff939dad6708f726054c7cbb5459850a1fd47e8343fd1fc805d6bec5acf","Problem":"","Object":{"annotations":{"readOnlyHint":true},"description":"Says it back.","inputSchema":{"properties":{"project":{"type":"string"},"region":{"type":"string","x-mcp-header":"Region"}},"type":"object"},"name":"echo"}}},"wait":{"Absent":false,"Proposed":"UPDATE","Risk":"UPDATE","Killed":{"Reason":"incident","At":"2026-12-29T16:43:21.234238097Z"},"Seen":{"Name":"wait","Hash":"sha256:cfa1b3e7fe5832a8ca712d4759d45fe141cfa599d4db0c759308d45116e851ea","Problem":"","Object":{"annotations":{"destructiveHint":false},"inputSchema":{"properties":{"project":{"type":"string"},"region":{"type":"string","x-mcp-header":"Region"}},"type":"object"},"name":"wait"}},"Pinned":{"Name":"wait","Hash":"sha256:cfa1b3e7fe5832a8ca712d4759d45fe141cfa599d4db0c759308d45116e851ea","Problem":"","Object":{"annotations":{"destructiveHint":false},"inputSchema":{"properties":{"project":{"type":"string"},"region":{"type":"string","x-mcp-header":"Region"}},"type":"object"},"name":"wait"}}},"wipe":{"Absent":false,"Proposed":"DESTRUCTIVE","Risk":"DESTRUCTIVE","Killed":null,"Seen":{"Name":"wipe","Hash":"sha256:fc7b8014c7d37e2644177bad569a9d43fe50a9fa904d2920b6f956a26d521aca","Problem":"","Object":{"inputSchema":{"properties":{"project":{"type":"string"},"region":{"type":"string","x-mcp-header":"Region"}},"type":"object"},"name":"wipe"}},"Pinned":{"Name":"wipe","Hash":"sha256:fc7b8014c7d37e2644177bad569a9d43fe50a9fa904d2920b6f956a26d521aca","Problem":"","Object":{"inputSchema":{"properties":{"project":{"type":"string"},"region":{"type":"string","x-mcp-header":"Region"}},"type":"object"},"name":"wipe"}}}}}');
INSERT INTO kept_store.gateway_servers VALUES ('build', 18, '{"System":"build","Endpoint":{"URL":"http://127.0.0.1:38573/mcp","Trust":"plain","Pin":""},"Manifest":false,"Certificate":null,"Killed":null,"LastError":{"Code":"","Message":""},"Risks":null,"Policies":"@id(\"staff\") permit(principal in Group::\"staff\", action, resource);","Approved":true,"Pending":null,"Scopes":{"Groups":null,"Arguments":null},"Offer":{"Revisions":["2026-07-28"],"Capabilities":{"prompts":{},"tools":{}}},"Tools":{"echo":{"Absent":false,"Proposed":"READ_ONLY","Risk":"READ_ONLY","Killed":null,"Seen":{"Name":"echo","Hash":"sha256:a33feff939dad6708f726054c7cbb5459850a1fd47e8343fd1fc805d6bec5acf","Problem":"","Object":{"annotations":{"readOnlyHint":true},"description":"Says it back.","inputSchema":{"properties":{"project":{"type":"string"},"region":{"type":"string","x-mcp-header":"Region"}},"type":"object"},"name":"echo"}},"Pinned":{"Name":"echo","Hash":"sha256:a33feff939dad6708f726054c7cbb5459850a1fd47e8343fd1fc805d6bec5acf","Problem":"","Object":{"annotations":{"readOnlyHint":true},"description":"Says it back.","inputSchema":{"properties":{"project":{"type":"string"},"region":{"type":"string","x-mcp-header":"Region"}},"type":"object"},"name":"echo"}}},"wait":{"Absent":false,"Proposed":"UPDATE","Risk":"UPDATE","Killed":null,"Seen":{"Name":"wait","Hash":"sha256:cfa1b3e7fe5832a8ca712d4759d45fe141cfa599d4db0c759308d45116e851ea","Problem":"","Object":{"annotations":{"destructiveHint":false},"inputSchema":{"properties":{"project":{"type":"string"},"region":{"type":"string","x-mcp-header":"Region"}},"type":"object"},"name":"wait"}},"Pinned":{"Name":"wait","Hash":"sha256:cfa1b3e7fe5832a8ca712d4759d45fe141cfa599d4db0c759308d45116e851ea","Problem":"","Object":{"annotations":{"destructiveHint":false},"inputSchema":{"properties":{"project":{"type":"string"},"region":{"type":"string","x-mcp-header":"Region"}},"type":"object"},"name":"wait"}}},"wipe":{"Absent":false,"Proposed":"DESTRUCTIVE","Risk":"DESTRUCTIVE","Killed":null,"Seen":{"Name":"wipe","Hash":"sha256:fc7b8014c7d37e2644177bad569a9d43fe50a9fa904d2920b6f956a26d521aca","Problem":"","Object":{"inputSchema":{"properties":{"project":{"type":"string"},"region":{"type":"string","x-mcp-header":"Region"}},"type":"object"},"name":"wipe"}},"Pinned":{"Name":"wipe","Hash":"sha256:fc7b8014c7d37e2644177bad569a9d43fe50a9fa904d2920b6f956a26d521aca","Problem":"","Object":{"inputSchema":{"properties":{"project":{"type":"string"},"region":{"type":"string","x-mcp-header":"Region"}},"type":"object"},"name":"wipe"}}}}}');
INSERT INTO kept_store.identifier_forms VALUES ('default', '7bd1f103ff9ebeb3');
INSERT INTO kept_store.migrations VALUES ('signals', 1);
INSERT INTO kept_store.migrations VALUES ('signals', 2);
INSERT INTO kept_store.migrations VALUES ('audit', 1);
INSERT INTO kept_store.migrations VALUES ('audit', 2);
INSERT INTO kept_store.migrations VALUES ('gateway', 1);
INSERT INTO kept_store.projects VALUES ('default');
INSERT INTO kept_store.rollups VALUES (6042497200893804279, 1798560000000000000, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 'default', 'trace', 'tools/call jira__echo', '', 'mcpd-gateway', '', '', '\xa70101');
INSERT INTO kept_store.rollups VALUES (-4883323704442076538, 1798560000000000000, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 'default', 'tool', 'jira__echo', '', '', '', '', '\xa70101');
INSERT INTO kept_store.spans VALUES (1, 2, 1798562601252098758, 1798562601253454500, 1798562601276701511, NULL, 0, 0, 0, 0, 0, false, false, false, 'default', '01f24e7b09c4c762', NULL, 'tools/call jira__echo', 'tool_call', NULL, NULL, NULL, NULL, 'jira__echo', NULL, 'mcpd-gateway', NULL, NULL, NULL, 'sha256:59bdec0eac706cf99e37191d', NULL, NULL, '01a2c2af-5923-7d2d-8dcc-e95a26286077', NULL, NULL);
INSERT INTO kept_store.traces VALUES (1, 1798562601252098758, 1798562601253454500, 1798562601276701511, 1, 1798562601252098758, 1798562601253454500, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 290, false, false, true, 'default', 'fa6536153920f0ffe3d2cf5ebe86175c', NULL, 'tools/call jira__echo', '01f24e7b09c4c762', NULL, NULL, NULL, 'mcpd-gateway', NULL, NULL, NULL, 'sha256:59bdec0eac706cf99e37191d', NULL, NULL, '01a2c2af-5923-7d2d-8dcc-e95a26286077', NULL, NULL);
SELECT pg_catalog.setval('kept_store.row_ids', 2, true);
ALTER TABLE ONLY kept_store.audit_heads
    ADD CONSTRAINT audit_heads_pkey PRIMARY KEY (project, writer);
ALTER TABLE ONLY kept_store.audit
    ADD CONSTRAINT audit_pkey PRIMARY KEY (project, writer, seq);
ALTER TABLE ONLY kept_store.audit_traces
    ADD CONSTRAINT audit_traces_pkey PRIMARY KEY (project, writer, seq, trace_id);
ALTER TABLE ONLY kept_store.broker_authenticators
    ADD CONSTRAINT broker_authenticators_pkey PRIMARY KEY (user_key);
ALTER TABLE ONLY kept_store.broker_connections
    ADD CONSTRAINT broker_connections_pkey PRIMARY KEY (system, user_key);
ALTER TABLE ONLY kept_store.broker_systems
    ADD CONSTRAINT broker_systems_pkey PRIMARY KEY (name);
ALTER TABLE ONLY kept_store.chunks
    ADD CONSTRAINT chunks_pkey PRIMARY KEY (id) INCLUDE (trace);
ALTER TABLE ONLY kept_store.erased_traces
    ADD CONSTRAINT erased_traces_pkey PRIMARY KEY (project, anchor);
ALTER TABLE ONLY kept_store.gateway_offboardings
    ADD CONSTRAINT gateway_offboardings_pkey PRIMARY KEY (id);
ALTER TABLE ONLY kept_store.gateway_overrides
    ADD CONSTRAINT gateway_overrides_pkey PRIMARY KEY (id);
ALTER TABLE ONLY kept_store.gateway_servers
    ADD CONSTRAINT gateway_servers_pkey PRIMARY KEY (id);
ALTER TABLE ONLY kept_store.identifier_forms
    ADD CONSTRAINT identifier_forms_pkey PRIMARY KEY (project, form);
ALTER TABLE ONLY kept_store.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (schema, version);
ALTER TABLE ONLY kept_store.projects
    ADD CONSTRAINT projects_pkey PRIMARY KEY (project);
ALTER TABLE ONLY kept_store.records
    ADD CONSTRAINT records_pkey PRIMARY KEY (seq);
ALTER TABLE ONLY kept_store.subjects
    ADD CONSTRAINT subjects_pkey PRIMARY KEY (project, user_id, trace_id);
ALTER TABLE ONLY kept_store.traces
    ADD CONSTRAINT traces_pkey PRIMARY KEY (id);
CREATE INDEX audit_by_target ON kept_store.audit USING btree (project, target);
CREATE INDEX audit_by_time ON kept_store.audit USING btree (project, at);
CREATE INDEX audit_traces_by_trace ON kept_store.audit_traces USING btree (project, trace_id);
CREATE INDEX chunk_words_by_row ON kept_store.chunk_words USING btree (rowid);
CREATE INDEX chunk_words_by_word ON kept_store.chunk_words USING gin (words) WITH (gin_pending_list_limit='16384');
CREATE INDEX chunks_by_trace ON kept_store.chunks USING btree (trace);
CREATE UNIQUE INDEX documents_by_id ON kept_store.documents USING btree (kind, id, project);
CREATE INDEX documents_by_other_trace ON kept_store.documents USING btree (project, other_trace_id) WHERE (other_trace_id IS NOT NULL);
CREATE INDEX documents_by_parent ON kept_store.documents USING btree (kind, project, parent, rank, id);
CREATE INDEX documents_by_trace ON kept_store.documents USING btree (project, trace_id) WHERE (trace_id IS NOT NULL);
CREATE INDEX gateway_offboardings_by_revision ON kept_store.gateway_offboardings USING btree (revision);
CREATE INDEX log_words_by_row ON kept_store.log_words USING btree (rowid);
CREATE INDEX log_words_by_word ON kept_store.log_words USING gin (words);
CREATE INDEX records_by_author ON kept_store.records USING btree (project, author_id) WHERE (author_id IS NOT NULL);
CREATE INDEX records_by_bare_span ON kept_store.records USING btree (project, span_id) WHERE ((span_id IS NOT NULL) AND (trace_id IS NULL));
CREATE UNIQUE INDEX records_by_id ON kept_store.records USING btree (project, kind, id);
CREATE INDEX records_by_label ON kept_store.records USING btree (project, kind, label, "timestamp");
CREATE INDEX records_by_span ON kept_store.records USING btree (project, span_id, kind, "timestamp") WHERE (span_id IS NOT NULL);
CREATE INDEX records_by_stream ON kept_store.records USING btree (project, stream, "timestamp") WHERE (stream IS NOT NULL);
CREATE INDEX records_by_time ON kept_store.records USING btree (project, kind, "timestamp");
CREATE INDEX records_by_trace ON kept_store.records USING btree (project, trace_id, kind, "timestamp") WHERE (trace_id IS NOT NULL);
CREATE INDEX records_by_user ON kept_store.records USING btree (project, user_id, kind, "timestamp") WHERE (user_id IS NOT NULL);
CREATE INDEX rollups_by_hour ON kept_store.rollups USING btree (project, unit, hour);
CREATE INDEX rollups_by_key ON kept_store.rollups USING btree (key_hash);
CREATE UNIQUE INDEX spans_by_id ON kept_store.spans USING btree (trace, span_id);
CREATE INDEX spans_by_parent ON kept_store.spans USING btree (trace, parent_span_id) WHERE (parent_span_id IS NOT NULL);
CREATE INDEX spans_by_start ON kept_store.spans USING btree (project, started_at);
CREATE INDEX subjects_by_trace ON kept_store.subjects USING btree (project, trace_id);
CREATE INDEX traces_by_arrival ON kept_store.traces USING btree (project, received_at);
CREATE INDEX traces_by_conversation ON kept_store.traces USING btree (project, conversation, started_at) WHERE (conversation IS NOT NULL);
CREATE INDEX traces_by_experiment ON kept_store.traces USING btree (project, experiment_id, started_at) WHERE (experiment_id IS NOT NULL);
CREATE UNIQUE INDEX traces_by_id ON kept_store.traces USING btree (project, trace_id);
CREATE INDEX traces_by_request ON kept_store.traces USING btree (project, request_id, started_at) WHERE (request_id IS NOT NULL);
CREATE INDEX traces_by_resource ON kept_store.traces USING btree (project, resource_id, started_at) WHERE (resource_id IS NOT NULL);
CREATE INDEX traces_by_run ON kept_store.traces USING btree (project, run_id, started_at) WHERE (run_id IS NOT NULL);
CREATE INDEX traces_by_start ON kept_store.traces USING btree (project, started_at);
CREATE INDEX traces_by_thread ON kept_store.traces USING btree (project, thread_id, started_at) WHERE (thread_id IS NOT NULL);
CREATE INDEX traces_by_user ON kept_store.traces USING btree (project, user_id, started_at) WHERE (user_id IS NOT NULL);
