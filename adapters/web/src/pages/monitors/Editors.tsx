import { Pencil, Plus } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { api, type Schema } from '../../api'
import { Options } from '../../ui/Controls'
import { DialogButton, Field } from '../../ui/Dialog'
import { FilterField, filterFrom } from './FilterField'
import { fromPercent, measures, toPercent } from './measures'

type Fields = Record<string, string>
type Monitor = Schema<'Monitor'>

const optional = (text?: string) => (text ? Number(text) : undefined)

function alertFrom({ name, filter, webhook_url, no_webhook }: Fields) {
  return { name, filter: filterFrom(filter), webhook_url: no_webhook ? '' : webhook_url || undefined }
}

function AlertFields({ alert, children }: { alert?: Schema<'Alert'>; children: ReactNode }): ReactNode {
  return (
    <>
      <Field label="Name"><input name="name" required defaultValue={alert?.name} autoComplete="off" /></Field>
      {children}
      <FilterField filter={alert?.filter} />
      <Field label="Webhook" hint={alert?.webhook_host ? `Leave it empty to keep the one at ${alert.webhook_host}.` : 'Where notices go, such as a Slack webhook. They hold no payload.'}>
        <input type="url" name="webhook_url" placeholder="https://" autoComplete="off" />
      </Field>
      {alert?.webhook_host && <label className="row"><input type="checkbox" name="no_webhook" />Send notices nowhere</label>}
    </>
  )
}

export function MonitorEditor({ monitor }: { monitor?: Monitor }): ReactNode {
  const save = (fields: Fields) => {
    const { metric, window, condition, score_name, threshold, percentile, min_count } = fields
    const body = {
      ...alertFrom(fields), metric, window, condition, score_name,
      threshold: metric === 'error_rate' ? fromPercent(threshold) : Number(threshold), percentile: optional(percentile), min_count: optional(min_count),
    }
    return monitor ? api.replaceMonitor({ path: { monitor_id: monitor.id }, body }) : api.createMonitor({ body })
  }
  return (
    <DialogButton label={monitor ? 'Edit' : 'New monitor'} icon={monitor ? Pencil : Plus} primary={!monitor} title={monitor ? 'Edit this monitor' : 'New monitor'} action="Save" outdates={[api.listMonitors, api.getMonitor]} change={save}>
      <AlertFields alert={monitor}><MeasureFields monitor={monitor} /></AlertFields>
    </DialogButton>
  )
}

function MeasureFields({ monitor }: { monitor?: Monitor }): ReactNode {
  const [metric, setMetric] = useState(monitor?.metric ?? 'error_rate')
  const same = monitor?.metric === metric ? monitor : undefined
  return (
    <div className="fields">
      <Field label="Watch">
        <select name="metric" value={metric} onChange={(event) => setMetric(event.target.value as Monitor['metric'])}><Options choices={Object.entries(measures).map(([id, { label }]) => [id, label])} /></select>
      </Field>
      {metric === 'latency' && <Field label="Percentile"><input type="number" name="percentile" step="any" required defaultValue={same?.percentile ?? 95} /></Field>}
      {metric === 'mean_score' && <Field label="Score"><input name="score_name" required defaultValue={same?.score_name ?? ''} /></Field>}
      <Field key={`${metric} condition`} label="Fire when it is">
        <select name="condition" defaultValue={same?.condition ?? (metric === 'mean_score' ? 'below' : 'above')}><Options choices={[['above', 'Above'], ['below', 'Below']]} /></select>
      </Field>
      <Field key={`${metric} threshold`} label={`Threshold (${measures[metric].unit})`}>
        <input type="number" name="threshold" step="any" min={0} required defaultValue={same && (metric === 'error_rate' ? toPercent(same.threshold) : same.threshold)} />
      </Field>
      <Field label="Window" hint="Such as 5m, 1h or 7d."><input name="window" required defaultValue={monitor?.window ?? '5m'} /></Field>
      <Field label="Fewest traces" hint="With fewer, it waits."><input type="number" name="min_count" min={1} defaultValue={monitor?.min_count ?? 1} /></Field>
    </div>
  )
}

export function ObjectiveEditor({ objective }: { objective?: Schema<'Objective'> }): ReactNode {
  const save = (fields: Fields) => {
    const body = { ...alertFrom(fields), target: fromPercent(fields.target), period: fields.period, max_duration_ms: optional(fields.max_duration_ms) }
    return objective ? api.replaceObjective({ path: { objective_id: objective.id }, body }) : api.createObjective({ body })
  }
  return (
    <DialogButton label={objective ? 'Edit' : 'New objective'} icon={objective ? Pencil : Plus} title={objective ? 'Edit this objective' : 'New objective'} action="Save" outdates={[api.listObjectives, api.getObjective]} change={save}>
      <AlertFields alert={objective}>
        <div className="fields">
          <Field label="Good traces (%)"><input type="number" name="target" step="any" min={0} max={100} required defaultValue={toPercent(objective?.target ?? 0.99)} /></Field>
          <Field label="Period" hint="From 1d to 90d."><input name="period" required defaultValue={objective?.period ?? '30d'} /></Field>
          <Field label="Slowest good (ms)" hint="Empty for any."><input type="number" name="max_duration_ms" step="any" min={0} defaultValue={objective?.max_duration_ms ?? ''} /></Field>
        </div>
      </AlertFields>
    </DialogButton>
  )
}
