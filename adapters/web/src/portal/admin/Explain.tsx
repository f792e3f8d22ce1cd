import { CircleCheck, CircleX } from 'lucide-react'
import type { ReactNode } from 'react'
import { useChange } from '../../api/hooks'
import { typedJson } from '../../lib/json'
import { Field, Form } from '../../ui/Dialog'
import { Page } from '../../ui/Page'
import { Problem } from '../../ui/States'
import { call } from '../api'
import { Claimed, commaList } from '../parts'
import type { Fields } from '../keptForm'

interface Explanation {
  allowed: boolean
  reason: string
  policies: string[] | null
}

const reasons: Record<string, string> = {
  allowed: 'A policy permits it, and nothing forbids it.',
  unknown_tool: 'No server has a tool of that name.',
  not_approved: 'The tool or its server is not approved as it stands.',
  no_permit: 'No policy permits it.',
  forbidden: 'A policy or an override forbids it.',
  policy_error: 'A policy could not be evaluated, which denies.',
  kill_switch: 'The tool or its server is disabled.',
  out_of_scope: 'An argument is outside what the scope mapping grants these groups.',
  client_not_allowed: 'That client is not allowed.',
}

const explain = ({ sub, groups, client, tool, given = '', policies }: Fields) =>
  call<Explanation>('POST', '/admin/v1/explain', { sub, groups: commaList(groups), client, tool, arguments: typedJson(given, 'The arguments’ text'), policies: policies?.trim() ? policies : undefined })

export function Explain(): ReactNode {
  const ask = useChange(explain)
  return (
    <Page title="Explain" className="narrow" about="See how a call would be decided, and why. Nothing is called.">
      <Form className="card stack" onSubmit={(fields) => ask.mutate(fields)}>
        <div className="fields">
          <Field label="User (sub)"><input name="sub" required /></Field>
          <Field label="Groups, with commas"><input name="groups" /></Field>
          <Field label="Client"><input name="client" required /></Field>
          <Field label="Tool"><input name="tool" required placeholder="jira__get_issue" /></Field>
        </div>
        <Field label="Arguments, as JSON"><textarea name="given" rows={3} spellCheck={false} /></Field>
        <Field label="Policies to try" hint="Cedar, in place of the server’s approved text. It is not saved."><textarea name="policies" rows={4} spellCheck={false} /></Field>
        <footer><button className="primary" disabled={ask.isPending}>Explain</button></footer>
      </Form>
      <Problem error={ask.error} />
      {ask.data && <Answer explanation={ask.data} />}
    </Page>
  )
}

function Answer({ explanation: { allowed, reason, policies } }: { explanation: Explanation }): ReactNode {
  return (
    <p className={`notice ${allowed ? 'good' : 'bad'}`} role="status">
      {allowed ? <CircleCheck aria-hidden /> : <CircleX aria-hidden />}
      <span><b>{allowed ? 'Allowed.' : 'Refused.'}</b> {reasons[reason]} <code>{reason}</code>{Boolean(policies?.length) && <><br />Decided by <Claimed>{policies?.join(', ')}</Claimed>.</>}</span>
    </p>
  )
}
