import type { ReactNode } from 'react'
import { api } from '../../api'
import { useRead } from '../../api/hooks'
import { compact, count, duration, money, percent, plural, tokens } from '../../lib/format'
import { iso, type Period } from '../../lib/period'
import { Facts } from '../../ui/Page'
import { counted, type Tally } from './tally'

const errorRate = (tally: Tally) => tally.errors / counted(tally)

export function Headline({ total, period: { start, end } }: { total: Tally; period: Period }): ReactNode {
  const earlier = useRead(api.getAnalytics, { query: { from: iso(2 * start - end), to: iso(start), step: '1d' } }).data?.totals[0]
  /** A period that holds only the store's first few traces is nothing to compare with. */
  const change = (read: (tally: Tally) => number | null, otherwise: string) => {
    const before = earlier && counted(earlier) * 10 >= counted(total) && read(earlier)
    if (!before) return otherwise
    const share = (read(total) ?? 0) / before - 1
    return `${share < 0 ? '−' : '+'}${percent(Math.abs(share))} on the period before`
  }
  const unpriced = total.unpriced_calls > 0 && `${plural(total.unpriced_calls, 'call')} with no price`
  return (
    <Facts
      look="tiles"
      facts={[
        ['Traces', count(total.traces), change(counted, plural(total.model_calls, 'model call'))],
        ['Error rate', percent(errorRate(total)), change(errorRate, `${count(total.errors)} failed`)],
        ['Cost', money(total.cost_usd), unpriced || change((tally) => tally.cost_usd, `${money(total.cost_usd && total.cost_usd / counted(total))} a trace`)],
        ['Tokens', compact(tokens(total.usage)), change((tally) => tokens(tally.usage), `${compact(total.usage.input_tokens)} in, ${compact(total.usage.output_tokens)} out`)],
        ['Latency, p95', duration(total.p95_ms), change((tally) => tally.p95_ms, `median ${duration(total.p50_ms)}`)],
      ]}
    />
  )
}
