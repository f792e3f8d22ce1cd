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
CREATE TABLE kept_store.run_blobs (
    root text NOT NULL COLLATE pg_catalog."C",
    ref text NOT NULL COLLATE pg_catalog."C",
    body bytea NOT NULL
);
ALTER TABLE ONLY kept_store.run_blobs ALTER COLUMN ref SET STATISTICS 0;
ALTER TABLE ONLY kept_store.run_blobs ALTER COLUMN body SET STATISTICS 0;
CREATE TABLE kept_store.run_definitions (
    project text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    version bigint NOT NULL,
    created_at bigint NOT NULL,
    body bytea NOT NULL
);
CREATE TABLE kept_store.run_events (
    run_id text NOT NULL COLLATE pg_catalog."C",
    last_seq bigint NOT NULL,
    body bytea NOT NULL
);
ALTER TABLE ONLY kept_store.run_events ALTER COLUMN body SET STATISTICS 0;
CREATE TABLE kept_store.run_outbox (
    id bigint NOT NULL,
    root text NOT NULL COLLATE pg_catalog."C",
    body bytea NOT NULL
);
ALTER TABLE ONLY kept_store.run_outbox ALTER COLUMN body SET STATISTICS 0;
ALTER TABLE kept_store.run_outbox ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME kept_store.run_outbox_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE kept_store.run_signals (
    run_id text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    seq bigint NOT NULL,
    idempotency_key text COLLATE pg_catalog."C",
    body bytea NOT NULL
);
ALTER TABLE ONLY kept_store.run_signals ALTER COLUMN idempotency_key SET STATISTICS 0;
ALTER TABLE ONLY kept_store.run_signals ALTER COLUMN body SET STATISTICS 0;
CREATE TABLE kept_store.run_steps (
    run_id text NOT NULL COLLATE pg_catalog."C",
    key text NOT NULL COLLATE pg_catalog."C",
    seq bigint NOT NULL,
    queue text COLLATE pg_catalog."C",
    project text COLLATE pg_catalog."C",
    task text COLLATE pg_catalog."C",
    queued_at bigint,
    due_at bigint,
    awaited text COLLATE pg_catalog."C",
    body bytea NOT NULL
);
ALTER TABLE ONLY kept_store.run_steps ALTER COLUMN body SET STATISTICS 0;
CREATE TABLE kept_store.runs (
    id text NOT NULL COLLATE pg_catalog."C",
    project text NOT NULL COLLATE pg_catalog."C",
    definition text NOT NULL COLLATE pg_catalog."C",
    parent_id text COLLATE pg_catalog."C",
    idempotency_key text COLLATE pg_catalog."C",
    user_id text COLLATE pg_catalog."C",
    subject text COLLATE pg_catalog."C",
    correlation json,
    started_at bigint NOT NULL,
    status text NOT NULL COLLATE pg_catalog."C",
    waiting_for json,
    finished_at bigint,
    body bytea NOT NULL
);
ALTER TABLE ONLY kept_store.runs ALTER COLUMN idempotency_key SET STATISTICS 0;
ALTER TABLE ONLY kept_store.runs ALTER COLUMN user_id SET STATISTICS 0;
ALTER TABLE ONLY kept_store.runs ALTER COLUMN subject SET STATISTICS 0;
ALTER TABLE ONLY kept_store.runs ALTER COLUMN correlation SET STATISTICS 0;
ALTER TABLE ONLY kept_store.runs ALTER COLUMN body SET STATISTICS 0;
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
INSERT INTO kept_store.audit VALUES ('default', '5vjorolmoho3', 1, 1798553151299641199, 'anonymous', '', '', 'capture_into_dataset', '2e3a711f61f239c1246d41cd', 'served', 'e6e294d4c63e1d54ddaa8f9d7fad3aba799451bd5dd3de9be8e57c7ead2ecd1b', '');
INSERT INTO kept_store.audit VALUES ('default', '5vjorolmoho3', 2, 1798553151341915920, 'anonymous', '', '', 'capture_into_dataset', '2e3a711f61f239c1246d41cd', 'served', 'c9c6b926a44323cc30e064ca2d3a02aef8e28a14a055f5b46078de09753e0647', '');
INSERT INTO kept_store.audit VALUES ('default', '5vjorolmoho3', 3, 1798553151405106691, 'anonymous', '', '', 'evaluate_cases', 'jbxhmvnsyyvkehpplwq4bhtui6', 'served', 'f428676b3e586a4d0ddc138670e37bb2112d9d773ed848bdc5b89a10ee6365f0', '');
INSERT INTO kept_store.audit VALUES ('default', '5vjorolmoho3', 4, 1798553151425413880, 'anonymous', '', '', 'list_themes', '', 'served', '31b00501b2290f7618169be4c325c8ef46a8df82abe8f2fb65e57441fe84e712', '');
INSERT INTO kept_store.audit VALUES ('default', '5vjorolmoho3', 5, 1798553151626747136, 'anonymous', '', '', 'erase_subject', 'sha256:b00ce24e2d54ab6ff9ecea3b', 'served', 'e4d150d9d4ac7a19a301a0cbaecf479aaa4fa52c87f8aa50ade86caa9a4d8996', '');
INSERT INTO kept_store.audit VALUES ('default', '5vjorolmoho3', 6, 1798553151645020521, 'anonymous', '', '', 'create_scoring_rule', 'afcc73cduvt3sah6kl6v7yhx4g', 'served', '135031e34268094afc7aed44fa5000b4225e20a680e532d47772a3a61fcf7563', '');
INSERT INTO kept_store.audit VALUES ('default', '5vjorolmoho3', 7, 1798553151704265223, 'anonymous', '', '', 'list_spans', '01a2c21f28b1ab4675fe217d280e3a02', 'served', 'fe329bde0466d8b697d8c9257543b540c6afa1674d07dc0b563b92fb5e20f2f7', '');
INSERT INTO kept_store.audit VALUES ('default', '5vjorolmoho3', 8, 1798553151717527371, 'anonymous', '', '', 'list_spans', '01a2c21f28b1ab4675fe217d280e3a02', 'served', '13676c1c6e314ac62b217a37d0036d557edecc75046df32a22f4715906104cef', '');
INSERT INTO kept_store.audit VALUES ('default', '5vjorolmoho3', 9, 1798553151733817647, 'anonymous', '', '', 'list_spans', '01a2c21f28b1ab4675fe217d280e3a02', 'served', '8877e1efc39f71c7565c8f49e249cd8f095e539767f18c08cc7e02be3732b691', '');
INSERT INTO kept_store.audit VALUES ('default', '5vjorolmoho3', 10, 1798553151755596906, 'anonymous', '', '', 'list_spans', '01a2c21f28b1ab4675fe217d280e3a02', 'served', '59010f32e04171f6d980675901e6f7592613c3fa2d19f5f1a45ba8c34add8205', '');
INSERT INTO kept_store.audit VALUES ('default', '5vjorolmoho3', 11, 1798553151775621886, 'anonymous', '', '', 'list_spans', '01a2c21f28b1ab4675fe217d280e3a02', 'served', '2a814cdfc6f2b2822747a878d79f01ff83ea103d87496749fc50e36c68fd2e91', '');
INSERT INTO kept_store.audit VALUES ('default', '5vjorolmoho3', 12, 1798553151790646920, 'anonymous', '', '', 'list_spans', '01a2c21f28b1ab4675fe217d280e3a02', 'served', 'b799b34fa7d84a10f5418ea1a2ed70dc150f6e63e426be6aff52f20331e5068c', '');
INSERT INTO kept_store.audit VALUES ('default', '5vjorolmoho3', 13, 1798553151803005444, 'anonymous', '', '', 'list_spans', '01a2c21f28b1ab4675fe217d280e3a02', 'served', 'f4085adf90ba3b92a1d4acbddf751c571d308640ec367950b474af17a2690d2c', '');
INSERT INTO kept_store.audit VALUES ('default', '5vjorolmoho3', 14, 1798553151819576567, 'anonymous', '', '', 'list_spans', '01a2c21f28b1ab4675fe217d280e3a02', 'served', '894967bb7dfca83a0a2c974894a01115189d774e57753f35d182e0ba443bad98', '');
INSERT INTO kept_store.audit VALUES ('default', '5vjorolmoho3', 15, 1798553151830674827, 'anonymous', '', '', 'get_trace', '01a2c21f28b1ab4675fe217d280e3a02', 'served', '6c5153712c9ad12ae3e3ebb1de5997e24f53aebcee27886ac0738886cf438713', '');
INSERT INTO kept_store.audit VALUES ('default', '5vjorolmoho3', 16, 1798553151859441459, 'anonymous', '', '', 'search_traces', '', 'served', '871c1868791cd322599e324fbd6c2010c1d3aaca8cccaa46cf53d9c8dde9d8ba', '');
INSERT INTO kept_store.audit VALUES ('default', '5vjorolmoho3', 17, 1798553151870329575, 'anonymous', '', '', 'search_traces', '', 'served', 'b93a1197c144e8d5a250c23e6020fbcb5a52e725b7c0e291a8ca4b0840ebb720', '');
INSERT INTO kept_store.audit VALUES ('default', '5vjorolmoho3', 18, 1798553151885774366, 'anonymous', '', '', 'get_trace', '0000000000000000000000000000000b', 'served', '21bb1c2d2a6685ba6b6fe864b5d6d3218e27003665333e90c5b78f4b51d0e974', '');
INSERT INTO kept_store.audit VALUES ('default', '5vjorolmoho3', 19, 1798553151893602625, 'anonymous', '', '', 'get_trace', '0000000000000000000000000000000e', 'served', 'c109bc2bf6bda0559bf125189b227dc97027c0cce179417bc20e51f9de142ad5', '');
INSERT INTO kept_store.audit VALUES ('default', '5vjorolmoho3', 20, 1798553151899865509, 'anonymous', '', '', 'list_logs', '', 'served', '5ea4053fd5ffd174bef8779a4f553176b0123203586811a49f36dfdd9bfd78fb', '');
INSERT INTO kept_store.audit VALUES ('default', '5vjorolmoho3', 21, 1798553151907839371, 'anonymous', '', '', 'list_scores', '', 'served', 'c38dc755cd428136dc6ef65c44c21601a4d22a81eea395d73ff444ef70c80d8f', '');
INSERT INTO kept_store.audit VALUES ('default', '5vjorolmoho3', 22, 1798553151912646165, 'anonymous', '', '', 'list_feedback', '', 'served', '5e7a0db8fe5a035923c9f7c0e3ca61b6d5bb88c7e214f7ef11629f651bf040a0', '');
INSERT INTO kept_store.audit VALUES ('default', '5vjorolmoho3', 23, 1798553151948624649, 'anonymous', '', '', 'list_dataset_items', '2e3a711f61f239c1246d41cd', 'served', '1d00e6d880e7798a9cc28f3391fe7b32497a0498caa40fefa5536b7787c776e5', '');
INSERT INTO kept_store.audit VALUES ('default', '5vjorolmoho3', 24, 1798553151958195606, 'anonymous', '', '', 'list_experiment_results', 'jbxhmvnsyyvkehpplwq4bhtui6', 'served', 'e07327a7abe902b7f57065cafc6737d3a1ba0fc7c089802f983b3ebe33c79b74', '');
INSERT INTO kept_store.audit VALUES ('default', '5vjorolmoho3', 25, 1798553151973879465, 'anonymous', '', '', 'list_theme_examples', '520596ff14217d45023d7c9e', 'served', 'e9c67eeb174da419d9634c917be6221ef32f9deadd3a101e51f2b120c64a8a74', '');
INSERT INTO kept_store.audit VALUES ('default', '5vjorolmoho3', 26, 1798553151989037769, 'anonymous', '', '', 'list_runs', '', 'served', 'bc1d1bdc23229775b2f7e2058ac44ea9c1be05318583800d7e6bba77a6017825', '');
INSERT INTO kept_store.audit VALUES ('default', '5vjorolmoho3', 27, 1798553151992364256, 'anonymous', '', '', 'get_run', '01a2c21f28b1ab4675fe217d280e3a02', 'served', '23c12578e9ed6cc16ecc669149a403b2ecfefce461bf7f8634b587eebb0c7a57', '');
INSERT INTO kept_store.audit VALUES ('default', '5vjorolmoho3', 28, 1798553151999875401, 'anonymous', '', '', 'list_run_events', '01a2c21f28b1ab4675fe217d280e3a02', 'served', '99a8c4020447cc27c7cd7c5bbb22eb18d0b6f211754dbd4dd5f081333025d9fa', '');
INSERT INTO kept_store.audit_heads VALUES ('default', '5vjorolmoho3', 28, '99a8c4020447cc27c7cd7c5bbb22eb18d0b6f211754dbd4dd5f081333025d9fa');
INSERT INTO kept_store.audit_traces VALUES ('default', '5vjorolmoho3', 1, '00000000000000000000000000000001');
INSERT INTO kept_store.audit_traces VALUES ('default', '5vjorolmoho3', 2, '00000000000000000000000000000005');
INSERT INTO kept_store.audit_traces VALUES ('default', '5vjorolmoho3', 3, '00000000000000000000000000000001');
INSERT INTO kept_store.audit_traces VALUES ('default', '5vjorolmoho3', 3, '00000000000000000000000000000005');
INSERT INTO kept_store.audit_traces VALUES ('default', '5vjorolmoho3', 3, '00000000000000000000000000000009');
INSERT INTO kept_store.audit_traces VALUES ('default', '5vjorolmoho3', 4, '00000000000000000000000000000001');
INSERT INTO kept_store.audit_traces VALUES ('default', '5vjorolmoho3', 4, '00000000000000000000000000000007');
INSERT INTO kept_store.audit_traces VALUES ('default', '5vjorolmoho3', 5, '0000000000000000000000000000000d');
INSERT INTO kept_store.audit_traces VALUES ('default', '5vjorolmoho3', 14, '01a2c21f28b1ab4675fe217d280e3a02');
INSERT INTO kept_store.audit_traces VALUES ('default', '5vjorolmoho3', 16, '00000000000000000000000000000001');
INSERT INTO kept_store.audit_traces VALUES ('default', '5vjorolmoho3', 16, '00000000000000000000000000000002');
INSERT INTO kept_store.audit_traces VALUES ('default', '5vjorolmoho3', 16, '00000000000000000000000000000003');
INSERT INTO kept_store.audit_traces VALUES ('default', '5vjorolmoho3', 16, '00000000000000000000000000000004');
INSERT INTO kept_store.audit_traces VALUES ('default', '5vjorolmoho3', 16, '00000000000000000000000000000005');
INSERT INTO kept_store.audit_traces VALUES ('default', '5vjorolmoho3', 16, '00000000000000000000000000000006');
INSERT INTO kept_store.audit_traces VALUES ('default', '5vjorolmoho3', 16, '00000000000000000000000000000007');
INSERT INTO kept_store.audit_traces VALUES ('default', '5vjorolmoho3', 16, '00000000000000000000000000000008');
INSERT INTO kept_store.audit_traces VALUES ('default', '5vjorolmoho3', 16, '00000000000000000000000000000009');
INSERT INTO kept_store.audit_traces VALUES ('default', '5vjorolmoho3', 16, '0000000000000000000000000000000b');
INSERT INTO kept_store.audit_traces VALUES ('default', '5vjorolmoho3', 16, '0000000000000000000000000000000c');
INSERT INTO kept_store.audit_traces VALUES ('default', '5vjorolmoho3', 16, '0000000000000000000000000000000e');
INSERT INTO kept_store.audit_traces VALUES ('default', '5vjorolmoho3', 16, '01a2c21f28b1ab4675fe217d280e3a02');
INSERT INTO kept_store.audit_traces VALUES ('default', '5vjorolmoho3', 17, '00000000000000000000000000000005');
INSERT INTO kept_store.audit_traces VALUES ('default', '5vjorolmoho3', 17, '00000000000000000000000000000006');
INSERT INTO kept_store.audit_traces VALUES ('default', '5vjorolmoho3', 17, '00000000000000000000000000000007');
INSERT INTO kept_store.audit_traces VALUES ('default', '5vjorolmoho3', 17, '00000000000000000000000000000008');
INSERT INTO kept_store.audit_traces VALUES ('default', '5vjorolmoho3', 17, '0000000000000000000000000000000b');
INSERT INTO kept_store.audit_traces VALUES ('default', '5vjorolmoho3', 17, '0000000000000000000000000000000c');
INSERT INTO kept_store.audit_traces VALUES ('default', '5vjorolmoho3', 20, '0000000000000000000000000000000b');
INSERT INTO kept_store.audit_traces VALUES ('default', '5vjorolmoho3', 20, '0000000000000000000000000000000c');
INSERT INTO kept_store.audit_traces VALUES ('default', '5vjorolmoho3', 21, '*');
INSERT INTO kept_store.audit_traces VALUES ('default', '5vjorolmoho3', 22, '0000000000000000000000000000000b');
INSERT INTO kept_store.audit_traces VALUES ('default', '5vjorolmoho3', 22, '0000000000000000000000000000000c');
INSERT INTO kept_store.audit_traces VALUES ('default', '5vjorolmoho3', 23, '00000000000000000000000000000001');
INSERT INTO kept_store.audit_traces VALUES ('default', '5vjorolmoho3', 23, '00000000000000000000000000000005');
INSERT INTO kept_store.audit_traces VALUES ('default', '5vjorolmoho3', 24, '00000000000000000000000000000001');
INSERT INTO kept_store.audit_traces VALUES ('default', '5vjorolmoho3', 24, '00000000000000000000000000000005');
INSERT INTO kept_store.audit_traces VALUES ('default', '5vjorolmoho3', 24, '00000000000000000000000000000009');
INSERT INTO kept_store.audit_traces VALUES ('default', '5vjorolmoho3', 25, '00000000000000000000000000000001');
INSERT INTO kept_store.audit_traces VALUES ('default', '5vjorolmoho3', 25, '00000000000000000000000000000002');
INSERT INTO kept_store.audit_traces VALUES ('default', '5vjorolmoho3', 25, '00000000000000000000000000000003');
INSERT INTO kept_store.audit_traces VALUES ('default', '5vjorolmoho3', 25, '00000000000000000000000000000004');
INSERT INTO kept_store.audit_traces VALUES ('default', '5vjorolmoho3', 26, '01a2c21f28b1ab4675fe217d280e3a02');
INSERT INTO kept_store.audit_traces VALUES ('default', '5vjorolmoho3', 26, '01a2c21f295a528ccf558b9e5758b04a');
INSERT INTO kept_store.audit_traces VALUES ('default', '5vjorolmoho3', 27, '01a2c21f28b1ab4675fe217d280e3a02');
INSERT INTO kept_store.audit_traces VALUES ('default', '5vjorolmoho3', 28, '01a2c21f28b1ab4675fe217d280e3a02');
INSERT INTO kept_store.chunk_words VALUES (2, '''about'' ''asks'' ''step'' ''zanzibarquokka''');
INSERT INTO kept_store.chunk_words VALUES (4, '''about'' ''asks'' ''step'' ''zanzibarquokka''');
INSERT INTO kept_store.chunk_words VALUES (6, '''about'' ''asks'' ''step'' ''zanzibarquokka''');
INSERT INTO kept_store.chunk_words VALUES (8, '''about'' ''asks'' ''step'' ''zanzibarquokka''');
INSERT INTO kept_store.chunk_words VALUES (10, '''a'' ''parcel'' ''step'' ''track''');
INSERT INTO kept_store.chunk_words VALUES (12, '''a'' ''parcel'' ''step'' ''track''');
INSERT INTO kept_store.chunk_words VALUES (14, '''a'' ''parcel'' ''step'' ''track''');
INSERT INTO kept_store.chunk_words VALUES (16, '''a'' ''parcel'' ''step'' ''track''');
INSERT INTO kept_store.chunk_words VALUES (18, '''step'' ''zanzibarquokka''');
INSERT INTO kept_store.chunk_words VALUES (28, '''is'' ''my'' ''parcel'' ''step'' ''where''');
INSERT INTO kept_store.chunk_words VALUES (35, '''is'' ''my'' ''parcel'' ''step'' ''where''');
INSERT INTO kept_store.chunk_words VALUES (49, '''api'' ''history'' ''key'' ''redacted'' ''step'' ''w0'' ''w1'' ''w10'' ''w103'' ''w11'' ''w1137'' ''w114'' ''w117'' ''w12'' ''w120'' ''w129c'' ''w12d2'' ''w12f0'' ''w13'' ''w130'' ''w132'' ''w133'' ''w13a'' ''w13a0'' ''w13d'' ''w14'' ''w141'' ''w143b'' ''w14e'' ''w14fe'' ''w15'' ''w156'' ''w1568'' ''w159'' ''w16'' ''w16a'' ''w16d'' ''w17'' ''w172a'' ''w1730'' ''w176'' ''w177'' ''w17c'' ''w18'' ''w180'' ''w18e'' ''w19'' ''w194'' ''w19b'' ''w1a'' ''w1a1c'' ''w1a5'' ''w1a6'' ''w1aa4'' ''w1b'' ''w1b3e'' ''w1b7'' ''w1b8'' ''w1bf'' ''w1c'' ''w1c8e'' ''w1d'' ''w1d36'' ''w1d7'' ''w1dca'' ''w1e5'' ''w1e64'' ''w1f'' ''w2'' ''w20'' ''w202'' ''w21'' ''w2167'' ''w21c'' ''w21ff'' ''w222'' ''w227'' ''w23'' ''w233b'' ''w23d'' ''w23f4'' ''w2494'' ''w24a'' ''w24f5'' ''w25'' ''w2559'' ''w257'' ''w25ab'' ''w26'' ''w264'' ''w268'' ''w26d'' ''w27'' ''w28'' ''w28e'' ''w29'' ''w298'' ''w2a0d'' ''w2a44'' ''w2ac2'' ''w2b'' ''w2b80'' ''w2c7'' ''w2ce'' ''w2d'' ''w2dc'' ''w2df'' ''w2e'' ''w2e3'' ''w2f9'' ''w3'' ''w30'' ''w3006'' ''w31c6'' ''w31f4'' ''w32'' ''w34'' ''w3459'' ''w3478'' ''w35'' ''w351'' ''w36'' ''w37'' ''w3703'' ''w372f'' ''w376'' ''w37cc'' ''w3a'' ''w3b0'' ''w3b8e'' ''w3c'' ''w3c7'' ''w3d'' ''w3d8d'' ''w3e'' ''w3f8'' ''w4'' ''w406f'' ''w419'' ''w41e7'' ''w426'' ''w428'' ''w435'' ''w439c'' ''w44'' ''w45'' ''w47'' ''w486'' ''w48c0'' ''w4b9'' ''w4bb7'' ''w4bf'' ''w4ecd'' ''w4f0'' ''w5'' ''w50'' ''w5073'' ''w50f2'' ''w51'' ''w523b'' ''w53'' ''w53d1'' ''w542'' ''w547'' ''w559'' ''w55e3'' ''w55f'' ''w56'' ''w582'' ''w59'' ''w59b9'' ''w5a'' ''w5ae'' ''w5b2c'' ''w5bea'' ''w5c'' ''w5c5d'' ''w5d'' ''w5d0'' ''w5e'' ''w5f2'' ''w6'' ''w608'' ''w624'' ''w631'' ''w650'' ''w66'' ''w66ba'' ''w679'' ''w68'' ''w692'' ''w69c'' ''w6a'' ''w6a3e'' ''w6b'' ''w6d'' ''w6e'' ''w7'' ''w71'' ''w728'' ''w73'' ''w75'' ''w77'' ''w78'' ''w7c'' ''w7c8'' ''w7e'' ''w7f'' ''w8'' ''w80'' ''w86a'' ''w87c'' ''w88'' ''w9'' ''w90d'' ''w90e'' ''w95'' ''w964'' ''w972'' ''w984'' ''w99b'' ''w9a8'' ''w9b2'' ''w9f'' ''wa'' ''wa6'' ''wa7'' ''waa0'' ''wab'' ''wab5'' ''wac9'' ''wad'' ''wae'' ''wb'' ''wb0'' ''wb26'' ''wb4'' ''wb5'' ''wb7b'' ''wbc'' ''wc'' ''wc9'' ''wcb'' ''wd'' ''wd09'' ''wdad'' ''wdbe'' ''we'' ''we0'' ''we1e'' ''we2'' ''we5a'' ''wec'' ''wedb'' ''wf'' ''wf0'' ''wfd1'' ''wff6''');
INSERT INTO kept_store.chunk_words VALUES (50, '''api'' ''history'' ''key'' ''redacted'' ''step''');
INSERT INTO kept_store.chunk_words VALUES (52, '''in'' ''one'' ''out'' ''work''');
INSERT INTO kept_store.chunks VALUES (2, 1, '\x28b52ffd04000d0200a2830d15a0b701703437ad1789d0f3e9df216872cdefdbee0840a2366dfcbb5ce338b2855f456da2173d1d7cac36a1d958087c5c18814f6a240200430a2f91dd179edc563a');
INSERT INTO kept_store.chunks VALUES (4, 3, '\x28b52ffd04000d0200a2830d15a0b701703437ad1789d0f3e9df216872cdefdbee0840a2366dfcbb5ce338b2855f456da2173d1d7cac36a1d958087c5c18814f6a240200430a2f91dd179edc563a');
INSERT INTO kept_store.chunks VALUES (6, 5, '\x28b52ffd04000d0200a2830d15a0b701703437ad1789d0f3e9df216872cdefdbee0840a2366dfcbb5ce338b2855f456da2173d1d7cac36a1d958087c5c18814f6a240200430a2f91dd179edc563a');
INSERT INTO kept_store.chunks VALUES (8, 7, '\x28b52ffd04000d0200a2830d15a0b701703437ad1789d0f3e9df216872cdefdbee0840a2366dfcbb5ce338b2855f456da2173d1d7cac36a1d958087c5c18814f6a240200430a2f91dd179edc563a');
INSERT INTO kept_store.chunks VALUES (10, 9, '\x28b52ffd0400cd0100f4027b227370616e5f6964223a223031222c22696e707574223a22547261636b20612070617263656c222c226f75747d0a0200e8f93dc8ee0b24604336');
INSERT INTO kept_store.chunks VALUES (12, 11, '\x28b52ffd0400cd0100f4027b227370616e5f6964223a223031222c22696e707574223a22547261636b20612070617263656c222c226f75747d0a0200e8f93dc8ee0b24604336');
INSERT INTO kept_store.chunks VALUES (14, 13, '\x28b52ffd0400cd0100f4027b227370616e5f6964223a223031222c22696e707574223a22547261636b20612070617263656c222c226f75747d0a0200e8f93dc8ee0b24604336');
INSERT INTO kept_store.chunks VALUES (16, 15, '\x28b52ffd0400cd0100f4027b227370616e5f6964223a223031222c22696e707574223a22547261636b20612070617263656c222c226f75747d0a0200e8f93dc8ee0b24604336');
INSERT INTO kept_store.chunks VALUES (18, 17, '\x28b52ffd0400cd0100f4027b227370616e5f6964223a223031222c22696e707574223a227a616e7a6962617271756f6b6b61222c226f75747d0a0200e8f93dc8ee0ba86743b1');
INSERT INTO kept_store.chunks VALUES (28, 27, '\x28b52ffd0400ed010034037b227370616e5f6964223a22303665222c22696e707574223a227768657265206973206d792070617263656c227d0a66227d0a0200fa2a7c38dc17762091a1');
INSERT INTO kept_store.chunks VALUES (35, 34, '\x28b52ffd0400ed010034037b227370616e5f6964223a22303738222c22696e707574223a227768657265206973206d792070617263656c227d0a39227d0a0200fa2a7c38dc17138a5582');
INSERT INTO kept_store.chunks VALUES (49, 48, '\x28b52ffd644907bd1f007a5a140c1f303160230047b7451d968c7f77dbaa0e801254489499293937c0ae03df076fae00ae00af009b90eda1cc6c59c46c528a3dd89e2d6b14c55e91d6561d660b8216ad417bd8b22dc9de419bac3d8bf6ec6da2f670ca6c421866cb2e23a53d8b1cc9d9837116d996b55d89d862ab6ccf962dd6d6286c8fed5ab3b6b68571f608b4cbac49105ab42ab1b365ad2df6ca2d719bac328cb3cbb6aca95586ed7128b369cf2cb244495bd6d8127b3631866db9258a5b7416d9dbb2e9d6d6b66c310e2020408102c7030586016482392807301c12020110049bced824195be358647b88749b18c8da1a950ca1ce2ab376cc9e747b304c295bb38530aed804ed5198c3c16ecb32b6cead31b6b7c6ad21062d527ba83d8c2d6b98635b2864ce1646815625bb3db469edad29b6a79052ec61d571bb9650e748f6ec614b9c5a744b24649b10b6874589ed29ce2db2b62cdadb72ec71065ab5c920666989436dda659233692f5975f6149658b2e5b0e616d9b277407b46b16509db63ac1d6e0962cbd9169436391c0bc9d862d0a6b2096d4168d1b202a15b43197b6b8a325b1c6b8b52ab2c218a6d2ac5ac51056d82ccd9dab135db62984dc4d9749839abd02d61d896648b3d0773bb4ed99683386b7bc616d9b46c893b7bd8ed4244b1485a0349f6502c926e136467956d526a6d6167cd26c74a055a89813629db94b61875cebabd55076d59c3d658659b982d0ab24771b648b24db66ca2d62c326bc8ecda83da432a670d396c29c60eb4c4da1e664d727b878236210e0b00366c181020038508162a305810404080044862e1584842014180010132240d143090b002681810c0c205091018041010c04a80010110060a202c0915026800902080676b52b1e54c399c4d9bf628d2deb16e8d856e8b5b64ac2dc842ee6c0f45ec42c9126ad5dd1e8440cc12ebf61446ec3a10db7330b3c9dc1e5ba055c8b2645b0c73680fe436596889835962156ad1aa743894b335757b2e6d316bacc3b94d7bd6b24d8e2d626c13b3d2b1b607b93d29b13d656e91c3d99603426b8ba0032d91d62cb2c76c8dda43ced6d82a63b605b235026628000200c02066691124bc686d6800adc1f60bfc7272682112c007bf6408665adfc512fcc0a3a7c3dde2ac220d2a678165104a9befb02af22450d81e69c421a3b24760e4d28d1b73a4068300fbb96c78ed0065c6acef34774d6be0da6a46aa5c0759a400d9089a82261f540570f2bd9a98bf03c034838f2867caf72acb0b1fe60b0d6bf3d16061318213acfcd07aec863ddcca4b000ef0c286653b64ab8e16fc98463263e7772d777c10ae4a2f217549c38656624aa3a7e9f4e543cdaa6357f1edb43f07f1b55f24138c9f065a85add3134939ca073d01a33f0d881fea167ad059bc48eb370a4e9606acd687297e80d096');
INSERT INTO kept_store.chunks VALUES (50, 48, '\x28b52ffd0400f102007b227370616e5f6964223a2230303030303030303030303030303032222c22696e707574223a7b226170695f6b6579223a225b72656461637465645d222c22686973746f7279223a224065667652306c3171644d625f6d634444227d7d0a5ecb777c');
INSERT INTO kept_store.chunks VALUES (52, 51, '\x28b52ffd4400f0000d0600924d281d70b56d0072505d696a14fb724b6ec9eaff88c426a468b4713cf5ff1b7082a639998e2a82aa95a928182b689a83efc5b0dda9b86c977dbc325614a60d1cbf6c3b5ddd5debb9e3d7d056bf76f0acb1635660593b9e356e669cac1247451a5b1c48d5419b00a84440f220074a0e5a284f71bcf2803d66a0cb32fc8077db0f61a63b4fbc5febd74e9cf1f1fd16c6278e94260725854c472a2419c72b07b05cdc0f010a0052402d288bfb5125041c4827e75fc5034ea3fbc997a06a9bc730f59d0b45d8');
INSERT INTO kept_store.documents VALUES (1798553151252686834, 'default', 'dataset', '2e3a711f61f239c1246d41cd', '', NULL, NULL, '\x7b226964223a22326533613731316636316632333963313234366434316364222c226e616d65223a2272656772657373696f6e73222c22637265617465645f6174223a22323032362d31322d32395431343a30353a35312e3235323638363833345a227d');
INSERT INTO kept_store.documents VALUES (1798553151338447166, 'default', 'dataset_item', '2e3a711f61f239c1246d41cd/c22daaa06102ae604f13ffa1', '2e3a711f61f239c1246d41cd', '00000000000000000000000000000005', NULL, '\x7b226964223a22633232646161613036313032616536303466313366666131222c22646174617365745f6964223a22326533613731316636316632333963313234366434316364222c22696e707574223a22547261636b20612070617263656c222c226578706563746564223a22547261636b20612070617263656c222c226d65746164617461223a6e756c6c2c22736f757263655f74726163655f6964223a223030303030303030303030303030303030303030303030303030303030303035222c22637265617465645f6174223a22323032362d31322d32395431343a30353a35312e3333383434373136365a227d');
INSERT INTO kept_store.documents VALUES (1798553151289661606, 'default', 'dataset_item', '2e3a711f61f239c1246d41cd/fae3e23ef5ba3d3dac9b52b1', '2e3a711f61f239c1246d41cd', '00000000000000000000000000000001', NULL, '\x7b226964223a22666165336532336566356261336433646163396235326231222c22646174617365745f6964223a22326533613731316636316632333963313234366434316364222c22696e707574223a227a616e7a6962617271756f6b6b612c20656469746564222c226578706563746564223a227a616e7a6962617271756f6b6b61222c226d65746164617461223a6e756c6c2c22736f757263655f74726163655f6964223a223030303030303030303030303030303030303030303030303030303030303031222c22637265617465645f6174223a22323032362d31322d32395431343a30353a35312e3238393636313630365a227d');
INSERT INTO kept_store.documents VALUES (1798553151382377971, 'default', 'experiment', 'jbxhmvnsyyvkehpplwq4bhtui6', '2e3a711f61f239c1246d41cd', NULL, NULL, '\x7b226964223a226a6278686d766e737979766b656870706c777134626874756936222c22646174617365745f6964223a22326533613731316636316632333963313234366434316364222c226e616d65223a22323032362d31322d32392031343a30353a3531222c2273636f72657273223a5b7b226e616d65223a22636f6e7461696e73227d5d2c226d65746164617461223a6e756c6c2c22637265617465645f6174223a22323032362d31322d32395431343a30353a35312e3338323337373937315a227d');
INSERT INTO kept_store.documents VALUES (1798553151394920070, 'default', 'experiment_result', 'jbxhmvnsyyvkehpplwq4bhtui6/fae3e23ef5ba3d3dac9b52b1', 'jbxhmvnsyyvkehpplwq4bhtui6', '00000000000000000000000000000009', '00000000000000000000000000000001', '\x7b226578706572696d656e745f6964223a226a6278686d766e737979766b656870706c777134626874756936222c226974656d5f6964223a22666165336532336566356261336433646163396235326231222c226f7574707574223a227a616e7a6962617271756f6b6b61222c2274726163655f6964223a223030303030303030303030303030303030303030303030303030303030303039222c22736f757263655f74726163655f6964223a223030303030303030303030303030303030303030303030303030303030303031222c226475726174696f6e5f6d73223a3130302c2273636f726573223a5b7b226e616d65223a226f776e222c2276616c7565223a302e352c22726561736f6e223a227a616e7a6962617271756f6b6b61227d2c7b226e616d65223a22636f6e7461696e73222c2276616c7565223a312c22726561736f6e223a2254686520616e7377657220636f6e7461696e732074686520746578742e227d5d2c22637265617465645f6174223a22323032362d31322d32395431343a30353a35312e33393439323030375a227d');
INSERT INTO kept_store.documents VALUES (1798553151394920071, 'default', 'experiment_result', 'jbxhmvnsyyvkehpplwq4bhtui6/c22daaa06102ae604f13ffa1', 'jbxhmvnsyyvkehpplwq4bhtui6', NULL, '00000000000000000000000000000005', '\x7b226578706572696d656e745f6964223a226a6278686d766e737979766b656870706c777134626874756936222c226974656d5f6964223a22633232646161613036313032616536303466313366666131222c226f7574707574223a22547261636b20612070617263656c222c22736f757263655f74726163655f6964223a223030303030303030303030303030303030303030303030303030303030303035222c2273636f726573223a5b7b226e616d65223a22636f6e7461696e73222c2276616c7565223a312c22726561736f6e223a2254686520616e7377657220636f6e7461696e732074686520746578742e227d5d2c22637265617465645f6174223a22323032362d31322d32395431343a30353a35312e3339343932303037315a227d');
INSERT INTO kept_store.documents VALUES (0, 'default', 'theme', '1085e0f2cb88531ee31518d4', 'goal', NULL, NULL, '\x7b226964223a22313038356530663263623838353331656533313531386434222c22617370656374223a22676f616c222c22616e63686f7273223a5b323532323937373130353231373930333034302c343034333936333734333036353233343237322c383037363738353635363633383137303335342c31363339353036353638363835333435393632375d2c2273697a65223a347d');
INSERT INTO kept_store.documents VALUES (0, 'default', 'theme', '520596ff14217d45023d7c9e', 'goal', NULL, NULL, '\x7b226964223a22353230353936666631343231376434353032336437633965222c22617370656374223a22676f616c222c22616e63686f7273223a5b31303134383738353932373437323137313730362c31323538343735373034383432383039353038382c31353432333330323835383739363030313839352c31363738313530333437333833373639363130395d2c2273697a65223a347d');
INSERT INTO kept_store.documents VALUES (1798553151633940535, 'default', 'scoring_rule', 'afcc73cduvt3sah6kl6v7yhx4g', '', NULL, NULL, '\x7b226964223a22616663633733636475767433736168366b6c3676377968783467222c226e616d65223a226e65766572222c2266696c746572223a7b226e616d65223a22616273656e74227d2c2273616d706c655f72617465223a312c2273636f72657273223a5b7b226e616d65223a226e6f5f6572726f72227d5d2c22637265617465645f6174223a22323032362d31322d32395431343a30353a35312e3633333934303533355a227d');
INSERT INTO kept_store.documents VALUES (1798553151652565890, 'default', 'alert', 'fjffzahktslcviwknp2ltxr36q', '', NULL, NULL, '\x7b226964223a22666a66667a61686b74736c637669776b6e70326c747872333671222c226e616d65223a22636f7374222c2266696c746572223a7b226e616d65223a22616273656e74227d2c226d6f6e69746f72223a7b226d6574726963223a22636f7374222c2277696e646f77223a22356d222c22636f6e646974696f6e223a2261626f7665222c227468726573686f6c64223a392c226d696e5f636f756e74223a317d2c22637265617465645f6174223a22323032362d31322d32395431343a30353a35312e36353235363538395a227d');
INSERT INTO kept_store.erased_traces VALUES ('default', '0000000000000000000000000000000d', 1798639551569071486);
INSERT INTO kept_store.erased_traces VALUES ('default', '0000000000000083', 1798639551569071486);
INSERT INTO kept_store.erased_traces VALUES ('default', '0000000000000082', 1798639551569071486);
INSERT INTO kept_store.identifier_forms VALUES ('default', '0b64e68adec7e202');
INSERT INTO kept_store.log_words VALUES (31, '''it'' ''looked'' ''up''');
INSERT INTO kept_store.log_words VALUES (38, '''it'' ''looked'' ''up''');
INSERT INTO kept_store.migrations VALUES ('signals', 1);
INSERT INTO kept_store.migrations VALUES ('signals', 2);
INSERT INTO kept_store.migrations VALUES ('runs', 1);
INSERT INTO kept_store.migrations VALUES ('audit', 1);
INSERT INTO kept_store.migrations VALUES ('audit', 2);
INSERT INTO kept_store.projects VALUES ('default');
INSERT INTO kept_store.records VALUES (19, 1798553151137290009, 1798553151137290009, 0, 'default', 'aspect_note', 'goal1', 'goal', NULL, NULL, '00000000000000000000000000000001', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x28b52ffd04009901007b226c6162656c223a22676f616c222c2274657874223a2241736b732061626f7574207a616e7a6962617271756f6b6b61227d581b6c9c');
INSERT INTO kept_store.records VALUES (20, 1798553151137290009, 1798553151137290009, 0, 'default', 'aspect_note', 'goal2', 'goal', NULL, NULL, '00000000000000000000000000000002', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x28b52ffd04009901007b226c6162656c223a22676f616c222c2274657874223a2241736b732061626f7574207a616e7a6962617271756f6b6b61227d581b6c9c');
INSERT INTO kept_store.records VALUES (21, 1798553151137290009, 1798553151137290009, 0, 'default', 'aspect_note', 'goal3', 'goal', NULL, NULL, '00000000000000000000000000000003', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x28b52ffd04009901007b226c6162656c223a22676f616c222c2274657874223a2241736b732061626f7574207a616e7a6962617271756f6b6b61227d581b6c9c');
INSERT INTO kept_store.records VALUES (22, 1798553151137290009, 1798553151137290009, 0, 'default', 'aspect_note', 'goal4', 'goal', NULL, NULL, '00000000000000000000000000000004', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x28b52ffd04009901007b226c6162656c223a22676f616c222c2274657874223a2241736b732061626f7574207a616e7a6962617271756f6b6b61227d581b6c9c');
INSERT INTO kept_store.records VALUES (23, 1798553151137290009, 1798553151137290009, 0, 'default', 'aspect_note', 'goal5', 'goal', NULL, NULL, '00000000000000000000000000000005', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x28b52ffd04004101007b226c6162656c223a22676f616c222c2274657874223a22547261636b20612070617263656c227deeab8a0b');
INSERT INTO kept_store.records VALUES (24, 1798553151137290009, 1798553151137290009, 0, 'default', 'aspect_note', 'goal6', 'goal', NULL, NULL, '00000000000000000000000000000006', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x28b52ffd04004101007b226c6162656c223a22676f616c222c2274657874223a22547261636b20612070617263656c227deeab8a0b');
INSERT INTO kept_store.records VALUES (25, 1798553151137290009, 1798553151137290009, 0, 'default', 'aspect_note', 'goal7', 'goal', NULL, NULL, '00000000000000000000000000000007', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x28b52ffd04004101007b226c6162656c223a22676f616c222c2274657874223a22547261636b20612070617263656c227deeab8a0b');
INSERT INTO kept_store.records VALUES (26, 1798553151137290009, 1798553151137290009, 0, 'default', 'aspect_note', 'goal8', 'goal', NULL, NULL, '00000000000000000000000000000008', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x28b52ffd04004101007b226c6162656c223a22676f616c222c2274657874223a22547261636b20612070617263656c227deeab8a0b');
INSERT INTO kept_store.records VALUES (29, 1798553151444892404, 1798553151444892404, 0, 'default', 'aspect_note', 'of 11', 'goal', NULL, NULL, '0000000000000000000000000000000b', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x28b52ffd04003901007b226c6162656c223a22676f616c222c2274657874223a2266696e6420612070617263656c227d634d839f');
INSERT INTO kept_store.records VALUES (30, 1798553151444892404, 1798553151444892404, 0, 'default', 'feedback', 'of 11', 'feedback', NULL, NULL, '0000000000000000000000000000000b', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x28b52ffd04003901007b226c6162656c223a22666565646261636b222c22636f6d6d656e74223a227468616e6b73227d3df2cbd1');
INSERT INTO kept_store.records VALUES (31, 1798553151444892404, 1798553151444892404, 0, 'default', 'log', 'of 11', 'info', NULL, NULL, '0000000000000000000000000000000b', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x28b52ffd04004901007b226c6162656c223a22696e666f222c226d657373616765223a226c6f6f6b6564206974207570227d37bcccc6');
INSERT INTO kept_store.records VALUES (32, 1798553151444892404, 1798553151444892404, 0, 'default', 'metric', 'of 11', 'wait', NULL, NULL, '0000000000000000000000000000000b', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x28b52ffd04004901007b226c6162656c223a2277616974222c226b696e64223a226761756765222c2276616c7565223a317da930f193');
INSERT INTO kept_store.records VALUES (33, 1798553151444892404, 1798553151444892404, 1, 'default', 'score', 'of 11', 'fit', NULL, NULL, NULL, '000000000000006f', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x28b52ffd0400c900007b226c6162656c223a22666974222c2276616c7565223a317dae181bf4');
INSERT INTO kept_store.records VALUES (36, 1798553151461010177, 1798553151461010177, 0, 'default', 'aspect_note', 'of 12', 'goal', NULL, NULL, '0000000000000000000000000000000c', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x28b52ffd04003901007b226c6162656c223a22676f616c222c2274657874223a2266696e6420612070617263656c227d634d839f');
INSERT INTO kept_store.records VALUES (37, 1798553151461010177, 1798553151461010177, 0, 'default', 'feedback', 'of 12', 'feedback', NULL, NULL, '0000000000000000000000000000000c', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x28b52ffd04003901007b226c6162656c223a22666565646261636b222c22636f6d6d656e74223a227468616e6b73227d3df2cbd1');
INSERT INTO kept_store.records VALUES (38, 1798553151461010177, 1798553151461010177, 0, 'default', 'log', 'of 12', 'info', NULL, NULL, '0000000000000000000000000000000c', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x28b52ffd04004901007b226c6162656c223a22696e666f222c226d657373616765223a226c6f6f6b6564206974207570227d37bcccc6');
INSERT INTO kept_store.records VALUES (39, 1798553151461010177, 1798553151461010177, 0, 'default', 'metric', 'of 12', 'wait', NULL, NULL, '0000000000000000000000000000000c', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x28b52ffd04004901007b226c6162656c223a2277616974222c226b696e64223a226761756765222c2276616c7565223a317da930f193');
INSERT INTO kept_store.records VALUES (40, 1798553151461010177, 1798553151461010177, 1, 'default', 'score', 'of 12', 'fit', NULL, NULL, NULL, '0000000000000079', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x28b52ffd0400c900007b226c6162656c223a22666974222c2276616c7565223a317dae181bf4');
INSERT INTO kept_store.rollups VALUES (8491149284091807930, 1798552800000000000, 9, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 'default', 'trace', 'step', '', '', '', '', '\x8a0209');
INSERT INTO kept_store.rollups VALUES (-534907865874232569, 1772359200000000000, 2, 0, 2, 0, 0, 2, 4500000, 1800, 0, 0, 0, 0, 'default', 'model', 'gpt-4o', '', '', '', '', '\x8a0202');
INSERT INTO kept_store.rollups VALUES (-1749871029289891935, 1772359200000000000, 3, 0, 2, 0, 0, 2, 4500000, 1800, 0, 0, 0, 0, 'default', 'trace', 'step', '', '', '', '', '\x8a0203');
INSERT INTO kept_store.rollups VALUES (-7894045769155937054, 1798552800000000000, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 'default', 'trace', 'one', '', '', '', '', '\xeb0101');
INSERT INTO kept_store.run_definitions VALUES ('default', 'one', 1, 1798553151662437079, '\x7b226e616d65223a226f6e65222c227374657073223a5b7b226964223a22776f726b222c226b696e64223a227461736b222c227461736b223a22776f726b227d5d7d');
INSERT INTO kept_store.run_events VALUES ('01a2c21f28b1ab4675fe217d280e3a02', 2, '\x5b7b22536571223a312c224174223a22323032362d31322d32395431343a30353a35312e3636353631323931345a222c2254797065223a2272756e5f73746172746564222c224279223a7b225072696e636970616c223a22616e6f6e796d6f7573227d7d2c7b22536571223a322c224174223a22323032362d31322d32395431343a30353a35312e3636353631323931345a222c2254797065223a22737465705f73746172746564222c2253746570223a22776f726b227d5d');
INSERT INTO kept_store.run_events VALUES ('01a2c21f28b1ab4675fe217d280e3a02', 3, '\x5b7b22536571223a332c224174223a22323032362d31322d32395431343a30353a35312e3638323637383837355a222c2254797065223a22617474656d70745f636c61696d6564222c2253746570223a22776f726b222c22417474656d7074223a317d5d');
INSERT INTO kept_store.run_events VALUES ('01a2c21f28b1ab4675fe217d280e3a02', 5, '\x5b7b22536571223a342c224174223a22323032362d31322d32395431343a30353a35312e3639313734333432335a222c2254797065223a22737465705f737563636565646564222c2253746570223a22776f726b222c22417474656d7074223a312c225061796c6f6164223a7b224a534f4e223a226f7574227d7d2c7b22536571223a352c224174223a22323032362d31322d32395431343a30353a35312e3639313734333432335a222c2254797065223a2272756e5f737563636565646564227d5d');
INSERT INTO kept_store.run_events VALUES ('01a2c21f295a528ccf558b9e5758b04a', 2, '\x5b7b22536571223a312c224174223a22323032362d31322d32395431343a30353a35312e3833343330373532395a222c2254797065223a2272756e5f73746172746564222c224279223a7b225072696e636970616c223a22616e6f6e796d6f7573227d7d2c7b22536571223a322c224174223a22323032362d31322d32395431343a30353a35312e3833343330373532395a222c2254797065223a22737465705f73746172746564222c2253746570223a22776f726b227d5d');
INSERT INTO kept_store.run_steps VALUES ('01a2c21f28b1ab4675fe217d280e3a02', 'work', 1, NULL, NULL, NULL, NULL, NULL, NULL, '\x7b2252756e4944223a223031613263323166323862316162343637356665323137643238306533613032222c224b6579223a22776f726b222c22536571223a312c224b696e64223a227461736b222c22537461747573223a22737563636565646564222c22496e707574223a7b224a534f4e223a22696e227d2c224f7574707574223a7b224a534f4e223a226f7574227d2c22537461727465644174223a22323032362d31322d32395431343a30353a35312e3636353631323931345a222c22456e6465644174223a22323032362d31322d32395431343a30353a35312e3639313734333432335a222c22417474656d7074223a312c22417474656d70744174223a22323032362d31322d32395431343a30353a35312e3638323637383837355a222c224c616e65223a7b225175657565223a2264656661756c74222c2250726f6a656374223a2264656661756c74222c225461736b223a22776f726b227d7d');
INSERT INTO kept_store.run_steps VALUES ('01a2c21f295a528ccf558b9e5758b04a', 'work', 1, 'default', 'default', 'work', 1798553151834307529, NULL, NULL, '\x7b2252756e4944223a223031613263323166323935613532386363663535386239653537353862303461222c224b6579223a22776f726b222c22536571223a312c224b696e64223a227461736b222c22537461747573223a22717565756564222c22496e707574223a7b224a534f4e223a2277616974696e67227d2c22537461727465644174223a22323032362d31322d32395431343a30353a35312e3833343330373532395a222c22417474656d70744174223a22323032362d31322d32395431343a30353a35312e3833343330373532395a222c224c616e65223a7b225175657565223a2264656661756c74222c2250726f6a656374223a2264656661756c74222c225461736b223a22776f726b227d7d');
INSERT INTO kept_store.runs VALUES ('01a2c21f28b1ab4675fe217d280e3a02', 'default', 'one', NULL, NULL, 'cy', 'sha256:f9ae267c53654030be00a04d', '{"user_id":"cy"}', 1798553151665612914, 'succeeded', NULL, 1798553151691743423, '\x7b224944223a223031613263323166323862316162343637356665323137643238306533613032222c2250726f6a656374223a2264656661756c74222c22446566696e6974696f6e223a226f6e65222c2256657273696f6e223a312c22537461747573223a22737563636565646564222c22496e707574223a7b224a534f4e223a22696e227d2c225374617465223a7b224a534f4e223a7b7d7d2c224f7574707574223a7b224a534f4e223a226f7574227d2c22436f7272656c6174696f6e223a7b22757365725f6964223a226379227d2c225375626a656374223a227368613235363a663961653236376335333635343033306265303061303464222c22537461727465644174223a22323032362d31322d32395431343a30353a35312e3636353631323931345a222c22557064617465644174223a22323032362d31322d32395431343a30353a35312e3639313734333432335a222c22456e6465644174223a22323032362d31322d32395431343a30353a35312e3639313734333432335a222c225374657073223a312c224576656e7473223a357d');
INSERT INTO kept_store.runs VALUES ('01a2c21f295a528ccf558b9e5758b04a', 'default', 'one', NULL, NULL, NULL, NULL, '{}', 1798553151834307529, 'running', NULL, NULL, '\x7b224944223a223031613263323166323935613532386363663535386239653537353862303461222c2250726f6a656374223a2264656661756c74222c22446566696e6974696f6e223a226f6e65222c2256657273696f6e223a312c22537461747573223a2272756e6e696e67222c22496e707574223a7b224a534f4e223a2277616974696e67227d2c225374617465223a7b224a534f4e223a7b7d7d2c22537461727465644174223a22323032362d31322d32395431343a30353a35312e3833343330373532395a222c22557064617465644174223a22323032362d31322d32395431343a30353a35312e3833343330373532395a222c225374657073223a312c224576656e7473223a322c2242757379223a317d');
INSERT INTO kept_store.spans VALUES (1, 2, 1798553150132183454, 1798553150232183454, 1798553151137290009, NULL, 0, 0, 0, 0, 0, false, false, false, 'default', '0000000000000001', NULL, 'step', 'agent_run', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'sha256:ca187414b2fe251e6c1c2610', NULL, NULL, NULL, NULL, NULL);
INSERT INTO kept_store.spans VALUES (3, 4, 1798553150132214151, 1798553150232214151, 1798553151137290009, NULL, 0, 0, 0, 0, 0, false, false, false, 'default', '0000000000000001', NULL, 'step', 'agent_run', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'sha256:ca187414b2fe251e6c1c2610', NULL, NULL, NULL, NULL, NULL);
INSERT INTO kept_store.spans VALUES (5, 6, 1798553150132217898, 1798553150232217898, 1798553151137290009, NULL, 0, 0, 0, 0, 0, false, false, false, 'default', '0000000000000001', NULL, 'step', 'agent_run', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'sha256:ca187414b2fe251e6c1c2610', NULL, NULL, NULL, NULL, NULL);
INSERT INTO kept_store.spans VALUES (7, 8, 1798553150132249979, 1798553150232249979, 1798553151137290009, NULL, 0, 0, 0, 0, 0, false, false, false, 'default', '0000000000000001', NULL, 'step', 'agent_run', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'sha256:ca187414b2fe251e6c1c2610', NULL, NULL, NULL, NULL, NULL);
INSERT INTO kept_store.spans VALUES (9, 10, 1798553150132258765, 1798553150232258765, 1798553151137290009, NULL, 0, 0, 0, 0, 0, false, false, false, 'default', '0000000000000001', NULL, 'step', 'agent_run', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'sha256:2bb39db88a48965c7a00e4fb', NULL, NULL, NULL, NULL, NULL);
INSERT INTO kept_store.spans VALUES (11, 12, 1798553150132261350, 1798553150232261350, 1798553151137290009, NULL, 0, 0, 0, 0, 0, false, false, false, 'default', '0000000000000001', NULL, 'step', 'agent_run', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'sha256:2bb39db88a48965c7a00e4fb', NULL, NULL, NULL, NULL, NULL);
INSERT INTO kept_store.spans VALUES (13, 14, 1798553150132263313, 1798553150232263313, 1798553151137290009, NULL, 0, 0, 0, 0, 0, false, false, false, 'default', '0000000000000001', NULL, 'step', 'agent_run', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'sha256:2bb39db88a48965c7a00e4fb', NULL, NULL, NULL, NULL, NULL);
INSERT INTO kept_store.spans VALUES (15, 16, 1798553150132265187, 1798553150232265187, 1798553151137290009, NULL, 0, 0, 0, 0, 0, false, false, false, 'default', '0000000000000001', NULL, 'step', 'agent_run', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'sha256:2bb39db88a48965c7a00e4fb', NULL, NULL, NULL, NULL, NULL);
INSERT INTO kept_store.spans VALUES (17, 18, 1798553150132269976, 1798553150232269976, 1798553151137290009, NULL, 0, 0, 0, 0, 0, false, false, false, 'default', '0000000000000001', NULL, 'step', 'agent_run', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO kept_store.spans VALUES (27, 28, 1772359200000000000, 1772359200100000000, 1798553151444892404, NULL, 0, 0, 0, 0, 0, false, false, false, 'default', '000000000000006e', NULL, 'step', 'generic', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'chat', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO kept_store.spans VALUES (27, 28, 1772359200000000000, 1772359200100000000, 1798553151444892404, NULL, 0, 0, 0, 0, 0, false, false, false, 'default', '000000000000006f', '000000000000006e', 'step', 'generic', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'sha256:f9ae267c53654030be00a04d', NULL, NULL, NULL, NULL, NULL);
INSERT INTO kept_store.spans VALUES (34, 35, 1772359200000000000, 1772359200100000000, 1798553151461010177, NULL, 0, 0, 0, 0, 0, false, false, false, 'default', '0000000000000078', NULL, 'step', 'generic', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'chat', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO kept_store.spans VALUES (34, 35, 1772359200000000000, 1772359200100000000, 1798553151461010177, NULL, 0, 0, 0, 0, 0, false, false, false, 'default', '0000000000000079', '0000000000000078', 'step', 'generic', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'sha256:c90fbf348e1fa7a75ca163a1', NULL, NULL, NULL, NULL, NULL);
INSERT INTO kept_store.spans VALUES (48, 49, 1772359200000000000, 1772359200100000000, 1798553151492274482, 2250000, 900, 0, 0, 0, 0, false, false, false, 'default', '0000000000000001', NULL, 'step', 'model_generation', '["naïve","日本語"]', 'gpt-4o', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO kept_store.spans VALUES (48, 50, 1772359200000000000, 1772359200100000000, 1798553151500696264, 2250000, 900, 0, 0, 0, 0, false, false, false, 'default', '0000000000000002', NULL, 'step', 'model_generation', '["naïve","日本語"]', 'gpt-4o', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO kept_store.spans VALUES (51, 52, 1798553151682678875, 1798553151691743423, 1798553151803253288, NULL, 0, 0, 0, 0, 0, false, false, false, 'default', '36b7a86a9f21fd72', 'e3906ac7d47d16a1', 'work', 'workflow_step', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'sha256:f9ae267c53654030be00a04d', NULL, '01a2c21f28b1ab4675fe217d280e3a02', NULL, NULL, NULL);
INSERT INTO kept_store.spans VALUES (51, 52, 1798553151665612914, 1798553151691743423, 1798553151803253288, NULL, 0, 0, 0, 0, 0, false, false, false, 'default', 'e3906ac7d47d16a1', NULL, 'one', 'workflow_run', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'sha256:f9ae267c53654030be00a04d', NULL, '01a2c21f28b1ab4675fe217d280e3a02', NULL, NULL, NULL);
INSERT INTO kept_store.traces VALUES (1, 1798553150132183454, 1798553150232183454, 1798553151137290009, 1, 1798553150132183454, 1798553150232183454, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 32, false, false, true, 'default', '00000000000000000000000000000001', NULL, 'step', '0000000000000001', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'sha256:ca187414b2fe251e6c1c2610', NULL, NULL, NULL, NULL, NULL);
INSERT INTO kept_store.traces VALUES (3, 1798553150132214151, 1798553150232214151, 1798553151137290009, 1, 1798553150132214151, 1798553150232214151, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 32, false, false, true, 'default', '00000000000000000000000000000002', NULL, 'step', '0000000000000001', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'sha256:ca187414b2fe251e6c1c2610', NULL, NULL, NULL, NULL, NULL);
INSERT INTO kept_store.traces VALUES (5, 1798553150132217898, 1798553150232217898, 1798553151137290009, 1, 1798553150132217898, 1798553150232217898, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 32, false, false, true, 'default', '00000000000000000000000000000003', NULL, 'step', '0000000000000001', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'sha256:ca187414b2fe251e6c1c2610', NULL, NULL, NULL, NULL, NULL);
INSERT INTO kept_store.traces VALUES (7, 1798553150132249979, 1798553150232249979, 1798553151137290009, 1, 1798553150132249979, 1798553150232249979, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 32, false, false, true, 'default', '00000000000000000000000000000004', NULL, 'step', '0000000000000001', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'sha256:ca187414b2fe251e6c1c2610', NULL, NULL, NULL, NULL, NULL);
INSERT INTO kept_store.traces VALUES (9, 1798553150132258765, 1798553150232258765, 1798553151137290009, 1, 1798553150132258765, 1798553150232258765, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 32, false, false, true, 'default', '00000000000000000000000000000005', NULL, 'step', '0000000000000001', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'sha256:2bb39db88a48965c7a00e4fb', NULL, NULL, NULL, NULL, NULL);
INSERT INTO kept_store.traces VALUES (11, 1798553150132261350, 1798553150232261350, 1798553151137290009, 1, 1798553150132261350, 1798553150232261350, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 32, false, false, true, 'default', '00000000000000000000000000000006', NULL, 'step', '0000000000000001', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'sha256:2bb39db88a48965c7a00e4fb', NULL, NULL, NULL, NULL, NULL);
INSERT INTO kept_store.traces VALUES (13, 1798553150132263313, 1798553150232263313, 1798553151137290009, 1, 1798553150132263313, 1798553150232263313, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 32, false, false, true, 'default', '00000000000000000000000000000007', NULL, 'step', '0000000000000001', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'sha256:2bb39db88a48965c7a00e4fb', NULL, NULL, NULL, NULL, NULL);
INSERT INTO kept_store.traces VALUES (15, 1798553150132265187, 1798553150232265187, 1798553151137290009, 1, 1798553150132265187, 1798553150232265187, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 32, false, false, true, 'default', '00000000000000000000000000000008', NULL, 'step', '0000000000000001', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'sha256:2bb39db88a48965c7a00e4fb', NULL, NULL, NULL, NULL, NULL);
INSERT INTO kept_store.traces VALUES (17, 1798553150132269976, 1798553150232269976, 1798553151137290009, 1, 1798553150132269976, 1798553150232269976, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, false, false, true, 'default', '00000000000000000000000000000009', NULL, 'step', '0000000000000001', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO kept_store.traces VALUES (27, 1772359200000000000, 1772359200100000000, 1798553151444892404, 2, 1772359200000000000, 1772359200100000000, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 8, false, false, true, 'default', '0000000000000000000000000000000b', 'chat', 'step', '000000000000006e', NULL, NULL, NULL, NULL, NULL, 'chat', NULL, 'sha256:f9ae267c53654030be00a04d', NULL, NULL, NULL, NULL, NULL);
INSERT INTO kept_store.traces VALUES (34, 1772359200000000000, 1772359200100000000, 1798553151461010177, 2, 1772359200000000000, 1772359200100000000, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 8, false, false, true, 'default', '0000000000000000000000000000000c', 'chat', 'step', '0000000000000078', NULL, NULL, NULL, NULL, NULL, 'chat', NULL, 'sha256:c90fbf348e1fa7a75ca163a1', NULL, NULL, NULL, NULL, NULL);
INSERT INTO kept_store.traces VALUES (48, 1772359200000000000, 1772359200100000000, 1798553151500696264, 2, 1772359200000000000, 1772359200100000000, 2, 0, 0, 2, 4500000, 1800, 0, 0, 0, 0, 0, false, false, true, 'default', '0000000000000000000000000000000e', NULL, 'step', '0000000000000001', '{"gpt-4o":2}', '["naïve","日本語"]', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO kept_store.traces VALUES (51, 1798553151665612914, 1798553151691743423, 1798553151803253288, 2, 1798553151665612914, 1798553151691743423, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 160, false, false, true, 'default', '01a2c21f28b1ab4675fe217d280e3a02', NULL, 'one', 'e3906ac7d47d16a1', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'sha256:f9ae267c53654030be00a04d', NULL, '01a2c21f28b1ab4675fe217d280e3a02', NULL, NULL, NULL);
SELECT pg_catalog.setval('kept_store.row_ids', 52, true);
SELECT pg_catalog.setval('kept_store.run_outbox_id_seq', 2, true);
ALTER TABLE ONLY kept_store.audit_heads
    ADD CONSTRAINT audit_heads_pkey PRIMARY KEY (project, writer);
ALTER TABLE ONLY kept_store.audit
    ADD CONSTRAINT audit_pkey PRIMARY KEY (project, writer, seq);
ALTER TABLE ONLY kept_store.audit_traces
    ADD CONSTRAINT audit_traces_pkey PRIMARY KEY (project, writer, seq, trace_id);
ALTER TABLE ONLY kept_store.chunks
    ADD CONSTRAINT chunks_pkey PRIMARY KEY (id) INCLUDE (trace);
ALTER TABLE ONLY kept_store.erased_traces
    ADD CONSTRAINT erased_traces_pkey PRIMARY KEY (project, anchor);
ALTER TABLE ONLY kept_store.identifier_forms
    ADD CONSTRAINT identifier_forms_pkey PRIMARY KEY (project, form);
ALTER TABLE ONLY kept_store.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (schema, version);
ALTER TABLE ONLY kept_store.projects
    ADD CONSTRAINT projects_pkey PRIMARY KEY (project);
ALTER TABLE ONLY kept_store.records
    ADD CONSTRAINT records_pkey PRIMARY KEY (seq);
ALTER TABLE ONLY kept_store.run_blobs
    ADD CONSTRAINT run_blobs_pkey PRIMARY KEY (root, ref);
ALTER TABLE ONLY kept_store.run_definitions
    ADD CONSTRAINT run_definitions_pkey PRIMARY KEY (project, name, version);
ALTER TABLE ONLY kept_store.run_events
    ADD CONSTRAINT run_events_pkey PRIMARY KEY (run_id, last_seq);
ALTER TABLE ONLY kept_store.run_outbox
    ADD CONSTRAINT run_outbox_pkey PRIMARY KEY (id);
ALTER TABLE ONLY kept_store.run_signals
    ADD CONSTRAINT run_signals_pkey PRIMARY KEY (run_id, name, seq);
ALTER TABLE ONLY kept_store.run_steps
    ADD CONSTRAINT run_steps_pkey PRIMARY KEY (run_id, key);
ALTER TABLE ONLY kept_store.runs
    ADD CONSTRAINT runs_pkey PRIMARY KEY (id);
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
CREATE INDEX run_signals_by_key ON kept_store.run_signals USING btree (run_id, name, idempotency_key) WHERE (idempotency_key IS NOT NULL);
CREATE INDEX run_steps_awaiting ON kept_store.run_steps USING btree (run_id, awaited, seq) WHERE (awaited IS NOT NULL);
CREATE INDEX run_steps_due ON kept_store.run_steps USING btree (due_at) WHERE (due_at IS NOT NULL);
CREATE INDEX run_steps_queued ON kept_store.run_steps USING btree (queue, project, task, queued_at, seq) WHERE (queue IS NOT NULL);
CREATE INDEX runs_awaiting ON kept_store.runs USING btree (project, started_at, id) WHERE (waiting_for IS NOT NULL);
CREATE INDEX runs_by_definition ON kept_store.runs USING btree (project, definition, started_at, id);
CREATE INDEX runs_by_end ON kept_store.runs USING btree (project, finished_at) WHERE (finished_at IS NOT NULL);
CREATE UNIQUE INDEX runs_by_key ON kept_store.runs USING btree (project, idempotency_key) WHERE (idempotency_key IS NOT NULL);
CREATE INDEX runs_by_parent ON kept_store.runs USING btree (parent_id, started_at, id) WHERE (parent_id IS NOT NULL);
CREATE INDEX runs_by_status ON kept_store.runs USING btree (project, status, started_at, id);
CREATE INDEX runs_by_subject ON kept_store.runs USING btree (project, subject) WHERE (subject IS NOT NULL);
CREATE INDEX runs_by_time ON kept_store.runs USING btree (project, started_at, id);
CREATE INDEX runs_by_user ON kept_store.runs USING btree (project, user_id) WHERE (user_id IS NOT NULL);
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
