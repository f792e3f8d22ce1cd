import { TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import { api, type Schema } from '../../api'
import { useRead } from '../../api/hooks'
import { duration, plural } from '../../lib/format'
import { Badge } from '../../ui/Labels'
import { Card, Facts, type Fact } from '../../ui/Page'
import { Loaded } from '../../ui/States'

const effects: Record<string, string> = { mask: 'Replaced whole', partial: 'Cut to its ends', hash: 'Made a digest', drop: 'Left out' }

const kept = (days: number | null): string => (days === null ? 'Until deleted' : Number.isInteger(days) ? plural(days, 'day') : duration(days * 86_400_000))

function Names({ label, names }: { label: string; names: string[] }): ReactNode {
  return names.length > 0 && <div className="row tight"><small>{label}</small>{names.map((name) => <Badge key={name}>{name}</Badge>)}</div>
}

function Warning({ privacy }: { privacy: Schema<'Privacy'> }): ReactNode {
  const text = !privacy.redaction
    ? <>Redaction is off: everything is stored as it was sent.</>
    : privacy.public_key && <>Digests are made under the built-in key, so a known id can be matched to its digest. Set <code>--redact-key</code>.</>
  return text && <p className="notice warn"><TriangleAlert aria-hidden /><span>{text}</span></p>
}

export function Rules(): ReactNode {
  return (
    <Card title="Rules in force">
      <Loaded query={useRead(api.getPrivacy, {})}>
        {(privacy) => (
          <div className="stack">
            <Warning privacy={privacy} />
            <Facts look="rows" facts={[
              ['Signals are kept', kept(privacy.retention_days)],
              ['Found within text', privacy.detectors.join(', ') || 'Nothing: no value detector is on'],
              ...privacy.rules.map((rule, i): Fact => [
                `${i + 1}. ${effects[rule.mode] ?? rule.mode}`,
                <div className="stack tight"><Names label="Name contains" names={rule.contains} /><Names label="Name ends with" names={rule.ends_with} /><Names label="Except" names={rule.except} /></div>,
              ]),
            ]} />
          </div>
        )}
      </Loaded>
    </Card>
  )
}
