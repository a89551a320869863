import type { ReactElement } from 'react'
import { DAYS_PER_YEAR, isoDate } from '../../shared/days.ts'
import type { PatientView } from '../../shared/patient-view.ts'
import type { Evaluation } from '../../shared/run.ts'
import { grouped, percent, span } from '../../shared/words.ts'
import { Lines, type Point, type Series } from '../charts/Lines.tsx'
import { RISK_AXIS, followUpAxis, observedPoints } from '../charts/axes.ts'
import { VisitList } from '../components/VisitList.tsx'
import { Card, Figures, Table } from '../components/layout.tsx'
import { whoIs } from './PatientList.tsx'

/** `showsDeath` is false where death is the outcome, or where no death was seen to learn from. */
type Props = { patient: PatientView; evaluation: Evaluation; showsDeath: boolean }

const SPLIT_NOTES = {
  train: 'The model trained on this patient, so it may flatter itself here.',
  validation: 'A validation patient, who helped to choose when training stopped.',
  test: 'A test patient, whom the model never saw.',
}

function whatHappened({ time, status }: PatientView, horizon: number): string {
  if (status === 0) return time === horizon ? 'No outcome' : `Censored on day ${grouped(time)}`
  return `${status === 1 ? 'Outcome' : 'Died'} on day ${grouped(time)}`
}

/** Each rate holds from the start of its interval to the end. */
function rateSteps(intervals: number[], rates: (number | null)[], scale: number): Point[] {
  const known = rates.filter((rate) => rate !== null)
  return [0, ...intervals.slice(0, known.length)].map((x, at) => ({
    x,
    y: scale * known[Math.min(at, known.length - 1)],
  }))
}

function Charts({
  patient: { curve },
  evaluation: { intervals, observed, observedRates },
  showsDeath,
}: Props): ReactElement {
  const horizon = intervals.at(-1)!
  const [unit, scale] = horizon <= 120 ? ['days', 100] : ['years', 100 * DAYS_PER_YEAR]
  const risk = (key: 'risk' | 'deathRisk'): Point[] => [
    { x: 0, y: 0 },
    ...curve.map((point) => ({ x: point.day, y: point[key] })),
  ]
  const rate = (key: 'rate' | 'deathRate'): Point[] =>
    rateSteps(
      intervals,
      curve.map((point) => point[key]),
      scale,
    )
  const series = (outcome: Point[], death: Point[], cohort: Point[], steps: boolean): Series[] => [
    { name: 'Outcome', tone: 'main', points: outcome, steps },
    ...(showsDeath ? [{ name: 'Death first', tone: 'second', points: death, steps } as const] : []),
    { name: 'Outcome in the whole cohort', tone: 'reference', points: cohort, steps },
  ]
  return (
    <div className="pair">
      <Lines
        title="Cumulative risk"
        series={series(risk('risk'), risk('deathRisk'), observedPoints(observed, 'outcome'), false)}
        x={followUpAxis(horizon)}
        y={{ ...RISK_AXIS, title: 'The chance that it has happened by then' }}
      />
      <Lines
        title="Hazard"
        series={series(rate('rate'), rate('deathRate'), rateSteps(intervals, observedRates, scale), true)}
        x={followUpAxis(horizon)}
        y={{
          title: `Events per 100 person-${unit} still at risk`,
          fromZero: true,
          tick: (value) => String(Number(value.toPrecision(3))),
        }}
      />
    </div>
  )
}

export function PatientCurves(props: Props): ReactElement {
  const { patient, evaluation, showsDeath } = props
  const end = patient.curve.at(-1)!
  const shown = showsDeath ? 4 : 3
  return (
    <>
      <Card
        title={patient.id}
        note={`${whoIs(patient)} on the index day, ${isoDate(patient.indexDay)}. ${SPLIT_NOTES[patient.split]}`}
      >
        <Figures
          figures={{
            [`Risk within ${span(end.day)}`]: percent(end.risk),
            ...(showsDeath && { 'Risk of dying first': percent(end.deathRisk) }),
            'Whole cohort': percent(evaluation.observed.outcome.estimate.at(-1)!),
            'What happened': whatHappened(patient, end.day),
          }}
        />
        <Charts {...props} />
        <details>
          <summary>The numbers</summary>
          <Table
            head={['By day', 'Hazard in the interval', 'Risk', 'Risk of dying first'].slice(0, shown)}
            rows={patient.curve.map(({ day, hazard, risk, deathRisk }) => ({
              key: String(day),
              cells: [grouped(day), percent(hazard), percent(risk), percent(deathRisk)].slice(0, shown),
            }))}
          />
        </details>
      </Card>
      <Card title="What the prediction rests on" note="Age, sex, and the history up to the index day.">
        {patient.visits ? (
          <VisitList visits={patient.visits} />
        ) : (
          <p className="muted">The run's extract has been deleted, and its histories with it.</p>
        )}
      </Card>
    </>
  )
}
