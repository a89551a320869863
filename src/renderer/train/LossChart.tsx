import type { ReactElement } from 'react'
import type { LossCurves, LossPoint, Phase } from '../../shared/engine-calls.ts'
import { PHASE_TITLES } from '../../shared/progress.ts'
import { Lines, type Point, type Series } from '../charts/Lines.tsx'
import { ticksUpTo } from '../charts/axes.ts'

const pointsOf = (losses: LossPoint[]): Point[] => losses.map(({ epoch, loss }) => ({ x: epoch, y: loss }))

/** Batches differ so much that only a mean over the last epoch shows the trend. */
function smoothed(losses: LossPoint[]): LossPoint[] {
  return losses.map(({ epoch }) => {
    const recent = losses.filter((point) => point.epoch <= epoch && point.epoch > epoch - 1)
    return { epoch, loss: recent.reduce((total, { loss }) => total + loss, 0) / recent.length }
  })
}

export function LossChart({
  phase,
  curves,
  epochs,
}: {
  phase: Phase
  curves: LossCurves
  epochs: number
}): ReactElement {
  const { train, validation, bestEpoch, frequencyBaseline } = curves
  const series: Series[] = [
    { name: 'Training', tone: 'second', points: pointsOf(smoothed(train)) },
    { name: 'Validation', tone: 'main', points: pointsOf(validation), dots: true },
  ]
  if (frequencyBaseline !== undefined) {
    series.push({
      name: 'Code frequencies alone',
      tone: 'reference',
      points: [0, epochs].map((x) => ({ x, y: frequencyBaseline })),
    })
  }
  return (
    <Lines
      title={PHASE_TITLES[phase]}
      series={series}
      height={200}
      x={{
        title: 'Epoch',
        end: epochs,
        ticks: ticksUpTo(epochs, [1, 2, 5, 10, 25, 100, 500, 2000]),
        tick: String,
        exact: (epoch) => `Epoch ${epoch.toFixed(1)}`,
      }}
      y={{
        title: `Loss: lower is better.${bestEpoch ? ` Epoch ${bestEpoch} is kept.` : ''}`,
        fromZero: false,
        tick: (loss) => String(Number(loss.toPrecision(3))),
        exact: (loss) => loss.toFixed(3),
      }}
    />
  )
}
