import { useEffect, useRef, useState, useSyncExternalStore, type KeyboardEvent, type ReactNode } from 'react'
import { date, none } from '../lib/format'
import { visible } from '../lib/visible'
import { Card } from './Page'
import { draw, type Drawing } from './plot'
import { Text } from './Text'

const darkScheme = matchMedia('(prefers-color-scheme: dark)')

function watchScheme(listener: () => void): () => void {
  darkScheme.addEventListener('change', listener)
  return () => darkScheme.removeEventListener('change', listener)
}

interface ChartProps {
  title: string
  /** A new one redraws the chart, so memoise it. */
  drawing: Drawing
  onPick?: (start: number) => void
  hint?: string
  className?: string
}

/** To the keyboard and to screen readers, a chart is a slider over its steps. */
export function Chart({ title, drawing, onPick, hint = 'Click for these traces', className }: ChartProps): ReactNode {
  const { times, step, series, format, kind } = drawing
  const canvas = useRef<HTMLDivElement>(null)
  const pointed = useRef<number | null>(null)
  const [index, setIndex] = useState<number | null>(null)
  const dark = useSyncExternalStore(watchScheme, () => darkScheme.matches)
  useEffect(() => {
    const into = canvas.current
    if (!into) return
    const plot = draw(into, drawing, (under) => setIndex((pointed.current = under)))
    const resizing = new ResizeObserver(() => plot.setSize({ width: into.clientWidth, height: into.clientHeight }))
    resizing.observe(into)
    return () => {
      resizing.disconnect()
      plot.destroy()
    }
  }, [drawing, dark])

  const last = times.length - 1
  const at = Math.min(index ?? last, last)
  const start = times[at] ?? 0
  const when = `${date(start, 'minute')} to ${date(start + step, step < 86_400_000 ? 'time' : 'minute')}`
  const readings = series.map(({ label, colour, values }) => {
    const value = values[at] ?? (kind === 'bars' ? 0 : null)
    return { label, colour, text: value === null ? none : format(value) }
  })
  const onKeyDown = (event: KeyboardEvent) => {
    const next = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: last }[event.key]
    if (event.key === 'Enter') onPick?.(start)
    if (next === undefined) return
    event.preventDefault()
    setIndex(Math.max(0, Math.min(last, next)))
  }
  const legend = series.length > 1 && (
    <ul className="legend">{series.map(({ label, colour }) => <li key={label}><Swatch colour={colour} /><Text>{label}</Text></li>)}</ul>
  )
  return (
    <Card title={title} aside={legend} className={className}>
      <div
        className={`chart ${onPick ? 'pickable' : ''}`}
        role="slider"
        tabIndex={0}
        aria-label={visible(`${title} over time`)}
        aria-valuemin={0}
        aria-valuemax={last}
        aria-valuenow={at}
        aria-valuetext={visible(`${when}: ${readings.map(({ label, text }) => `${label} ${text}`).join(', ')}`)}
        onKeyDown={onKeyDown}
        onFocus={() => setIndex((now) => now ?? last)}
        onBlur={() => setIndex(null)}
        onClick={() => pointed.current !== null && onPick?.(times[pointed.current] ?? 0)}
      >
        <div ref={canvas} className="canvas" />
        {index !== null && (
          <div className={`reading ${at > last / 2 ? 'left' : 'right'}`}>
            <strong>{when}</strong>
            {readings.map(({ label, colour, text }) => <div key={label}><Swatch colour={colour} /><span className="clip"><Text>{label}</Text></span><b>{text}</b></div>)}
            {onPick && <small>{hint}</small>}
          </div>
        )}
      </div>
    </Card>
  )
}

function Swatch({ colour }: { colour: string }): ReactNode {
  return <i className="swatch" style={{ background: `var(${colour})` }} />
}
