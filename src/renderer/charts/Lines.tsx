// The one line chart. Series differ by dashes as well as by colour.
import type { ReactElement, ReactNode } from 'react'
import {
  CartesianGrid,
  type DotItemDotProps,
  Line,
  LineChart,
  ResponsiveContainer,
  Tooltip,
  XAxis,
  YAxis,
} from 'recharts'

export type Point = { x: number; y: number }

export type Series = {
  name: string
  points: Point[]
  tone: 'main' | 'second' | 'reference'
  /** A step holds each value until the next point. */
  steps?: boolean
  dots?: boolean
}

type Axis = { title: string; tick: (value: number) => string; exact?: (value: number) => string }
export type XScale = Axis & { ticks: number[]; end: number }
type Props = {
  title: string
  series: Series[]
  x: XScale
  y: Axis & { fromZero: boolean; ticks?: number[] }
  height?: number
}

const DASHES = { main: undefined, second: '7 4', reference: '2 4' }
export const TICK = { fill: 'var(--muted)', fontSize: 12 }
export const TOOLTIP = { background: 'var(--surface)', border: '1px solid var(--line)', borderRadius: 8, fontSize: 13 }

/** A series' value anywhere along its length, so that one table of rows can serve every line and the tooltip. */
function valueAt({ points, steps }: Series, x: number): number | undefined {
  const place = points.findLastIndex((point) => point.x <= x)
  const [before, after] = [points[place], points[place + 1]]
  if (before?.x === x) return before.y
  if (!before || !after) return undefined
  return steps ? before.y : before.y + ((after.y - before.y) * (x - before.x)) / (after.x - before.x)
}

/** Marks the series' own points, and not the rows that it shares with the others. */
function dotsAt(points: Point[], places: number[], tone: Series['tone']): (dot: DotItemDotProps) => ReactNode {
  return ({ cx, cy, index }) =>
    points.some(({ x }) => x === places[index]) && (
      <circle key={index} cx={cx} cy={cy} r={3} fill={`var(--series-${tone})`} />
    )
}

export function Lines({ title, series, x, y, height = 230 }: Props): ReactElement {
  const places = [...new Set(series.flatMap(({ points }) => points.map((point) => point.x)))].toSorted((a, b) => a - b)
  const rows = places.map((at) => ({
    x: at,
    ...Object.fromEntries(series.map((each, line) => [`y${line}`, valueAt(each, at)])),
  }))
  return (
    <figure className="chart" aria-label={title}>
      <figcaption>
        <h3>{title}</h3>
        <p className="muted">{y.title}</p>
      </figcaption>
      <ResponsiveContainer height={height}>
        <LineChart data={rows} margin={{ top: 8, right: 16, bottom: 16, left: 0 }} title={title}>
          <CartesianGrid stroke="var(--line)" vertical={false} />
          <XAxis
            dataKey="x"
            type="number"
            domain={[0, x.end]}
            ticks={x.ticks}
            tickFormatter={x.tick}
            tick={TICK}
            stroke="var(--outline)"
            label={{ value: x.title, position: 'insideBottom', offset: -12, ...TICK }}
          />
          <YAxis
            domain={[y.fromZero ? 0 : 'auto', y.ticks?.at(-1) ?? 'auto']}
            ticks={y.ticks}
            niceTicks="snap125"
            tickFormatter={y.tick}
            tick={TICK}
            width={56}
            axisLine={false}
            tickLine={false}
          />
          <Tooltip
            contentStyle={TOOLTIP}
            itemStyle={{ color: 'var(--text)', padding: 0 }}
            formatter={(value) => (y.exact ?? y.tick)(Number(value))}
            labelFormatter={(value) => (x.exact ?? x.tick)(Number(value))}
            isAnimationActive={false}
          />
          {series.map(({ name, tone, steps, dots, points }, line) => (
            <Line
              key={name}
              name={name}
              dataKey={`y${line}`}
              type={steps ? 'stepAfter' : 'linear'}
              stroke={`var(--series-${tone})`}
              strokeWidth={tone === 'main' ? 2.5 : 1.75}
              strokeDasharray={DASHES[tone]}
              dot={dots ? dotsAt(points, places, tone) : false}
              isAnimationActive={false}
            />
          ))}
        </LineChart>
      </ResponsiveContainer>
      <ul className="legend">
        {series.map(({ name, tone }) => (
          <li key={name}>
            <svg width="26" height="6" aria-hidden="true">
              <path d="M0 3h26" stroke={`var(--series-${tone})`} strokeWidth="2.5" strokeDasharray={DASHES[tone]} />
            </svg>
            {name}
          </li>
        ))}
      </ul>
    </figure>
  )
}
