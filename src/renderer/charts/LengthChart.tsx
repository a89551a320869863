import type { ReactElement } from 'react'
import { Bar, BarChart, CartesianGrid, ResponsiveContainer, Tooltip, XAxis, YAxis } from 'recharts'
import type { SequenceSummary } from '../../shared/previews.ts'
import { grouped } from '../../shared/words.ts'
import { TICK, TOOLTIP } from './Lines.tsx'

const TITLE = 'Patients by length of history'

export function LengthChart({ lengths }: Pick<SequenceSummary, 'lengths'>): ReactElement {
  const bars = lengths.map(({ from, to, patients }) => ({
    tokens: to === null ? 'longer' : from === to ? `${to}` : `${from}–${to}`,
    Patients: patients,
    fill: `var(--series-${to === null ? 'second' : 'main'})`,
  }))
  return (
    <figure className="chart" aria-label={TITLE}>
      <figcaption>
        <h3>{TITLE}</h3>
      </figcaption>
      <ResponsiveContainer height={160}>
        <BarChart data={bars} margin={{ top: 8, right: 16, bottom: 16, left: 0 }} barCategoryGap={2} title={TITLE}>
          <CartesianGrid stroke="var(--line)" vertical={false} />
          <XAxis
            dataKey="tokens"
            tick={TICK}
            stroke="var(--outline)"
            label={{ value: 'Tokens before any cut', position: 'insideBottom', offset: -12, ...TICK }}
          />
          <YAxis
            niceTicks="snap125"
            tickFormatter={grouped}
            tick={TICK}
            width={56}
            allowDecimals={false}
            axisLine={false}
            tickLine={false}
          />
          <Tooltip
            contentStyle={TOOLTIP}
            itemStyle={{ color: 'var(--text)' }}
            cursor={{ fill: 'var(--sunken)' }}
            isAnimationActive={false}
          />
          <Bar dataKey="Patients" isAnimationActive={false} />
        </BarChart>
      </ResponsiveContainer>
    </figure>
  )
}
