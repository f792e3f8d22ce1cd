import { Circle } from 'lucide-react'
import { createContext, use, useMemo, useState, type ReactNode } from 'react'
import { visible } from '../../lib/visible'
import { Options } from '../../ui/Controls'
import { Text } from '../../ui/Text'
import { aboutStep, icons, lanesOf, placeOf, progressOf, type Lane, type Reached, type Step } from './shape'
import { toneOf } from './status'

interface GraphProps {
  steps: Step[]
  /** Left out for a workflow that is shown by itself. */
  reached?: Reached[]
  selected?: string
  onSelect: (key: string) => void
}

const Drawn = createContext<Omit<GraphProps, 'steps'> & { byKey?: Map<string, Reached> }>({ onSelect: () => undefined })

/** A workflow nests, so its graph is drawn as nested lists and needs no layout of its own. */
export function Graph({ steps, ...drawn }: GraphProps): ReactNode {
  const byKey = useMemo(() => drawn.reached && new Map(drawn.reached.map((step) => [step.key, step])), [drawn.reached])
  return (
    <section className="card graph" aria-label="Steps">
      <Drawn value={{ ...drawn, byKey }}><Chain steps={steps} place="" /></Drawn>
    </section>
  )
}

function Chain({ steps, place }: { steps: Step[]; place: string }): ReactNode {
  return <ol>{steps.map((step) => <Node key={step.id} step={step} place={place} />)}</ol>
}

function Node({ step, place }: { step: Step; place: string }): ReactNode {
  const { byKey, selected, onSelect } = use(Drawn)
  const key = step.id + place
  const state = byKey?.get(key)
  const Icon = icons[step.kind] ?? Circle
  const lanes = lanesOf(step)
  return (
    <li>
      <button className={`node ${toneOf(state?.status)} ${byKey && !state ? 'unreached' : ''}`} aria-pressed={selected === key} onClick={() => onSelect(key)}>
        <Icon aria-hidden />
        <span>
          <span className="clip"><Text>{step.id}</Text></span>
          <small className="clip"><Text>{aboutStep(step)}</Text></small>
          {state && <small className="progress clip">{progressOf(state)}</small>}
        </span>
      </button>
      {lanes.length > 0 && <div className="lanes">{lanes.map((lane, i) => <LaneView key={i} lane={lane} holder={step} place={place} />)}</div>}
    </li>
  )
}

function LaneView({ lane, holder, place }: { lane: Lane; holder: Step; place: string }): ReactNode {
  const { reached = [], selected } = use(Drawn)
  const [chosen, choose] = useState<string>()
  const inside = lane.repeats ? reached.filter((step) => step.parent === holder.id + place && placeOf(step) !== place) : []
  // Each turn is known by its last step.
  const turns = new Map(inside.map((step) => [placeOf(step), step.status]))
  const ofSelected = reached.find(({ key }) => key === selected)
  const shown = [chosen, ...[...turns.keys()].filter((turn) => ofSelected && `${placeOf(ofSelected)}.`.startsWith(`${turn}.`)), ...turns.keys()].find((turn) => turn && turns.has(turn))
  const noun = holder.kind === 'map' ? 'Item' : 'Turn'
  return (
    <div className={`lane ${lane.fallback ? 'fallback' : ''}`}>
      <code className="clip" title={visible(lane.label)}><Text>{lane.label}</Text></code>
      {turns.size > 1 && (
        <select aria-label={visible(`${noun} of ${holder.id}`)} value={shown} onChange={(event) => choose(event.target.value)}>
          <Options choices={[...turns].map(([turn, status]) => [turn, `${noun} ${turn.slice(place.length + 1)}: ${status}`])} />
        </select>
      )}
      <Chain steps={lane.steps} place={shown ?? place} />
    </div>
  )
}
