// The report's section on frequency bias in the model's code vectors. It names no code, and counts no patients.
import * as rows from '../../shared/audit-rows.ts'
import { type Audit, type Densities, PAIRS, pairTitle } from '../../shared/audit.ts'
import { type Figure, type FigureLine, ticksOver } from '../../shared/evaluation-figures.ts'
import { counted, grouped } from '../../shared/words.ts'
import { type Section, markup, paragraphs, table } from './html.ts'
import { drawnFigure } from './svg.ts'

function densityFigure<Name extends string>(
  { x, y }: Densities<Name>,
  names: [Name, string][],
  { marks = [], ...text }: Pick<Figure, 'title' | 'note'> & { axis: string; marks?: number[] },
): Figure {
  const lines: FigureLine[] = names.map(([key, name], tone) => ({
    name,
    tone,
    points: x.map((at, bin) => ({ x: at, y: y[key][bin] })),
  }))
  const up = ticksOver(0, Math.max(...names.flatMap(([key]) => y[key])))
  const upright = marks.map((at, place) => ({
    name: `Rand–Rand ${place === 0 ? '−' : '+'} 2 sd`,
    points: [0, up.at(-1)!].map((level) => ({ x: at, y: level })),
  }))
  return {
    ...text,
    lines: [...lines, ...upright],
    x: { title: text.axis, ticks: ticksOver(x[0], x.at(-1)!), unit: 'number' },
    y: { title: 'Density', ticks: up, unit: 'number' },
  }
}

export function auditSection(audit: Audit | string): Section {
  const title = 'Frequency bias'
  if (typeof audit === 'string') return { title, body: paragraphs([`The code vectors were not audited. ${audit}`]) }
  const { verdict, groups, cosine, densities, predictions, notes } = audit
  const { mean, sd } = cosine['rand-rand']
  const figures = [
    densityFigure(
      densities,
      PAIRS.map((pair) => [pair, pairTitle(pair)]),
      {
        title: 'Similarity of code vectors',
        note: "Upright lines mark Rand–Rand's mean ± 2 sd.",
        axis: 'Cosine similarity',
        marks: [mean - 2 * sd, mean + 2 * sd],
      },
    ),
    predictions &&
      densityFigure(
        predictions.densities,
        [
          ['true', 'True code'],
          ['predicted', "Model's guess"],
        ],
        {
          title: 'Frequency of masked codes',
          note: rows.predictionSentence(audit)!,
          axis: 'log10 of the share of training patients',
        },
      ),
  ]
  const compared = `The analysis follows Yu et al., "Frequency Bias in MLM-trained BERT Embeddings for Medical Codes". It compares ${counted(groups.comm.length, 'common code')} (Comm), ${grouped(groups.rare.length)} rare ones (Rare) and ${grouped(groups.rand.length)} drawn by frequency (Rand).`
  return {
    title,
    body: markup`${paragraphs([verdict.headline], 'lead')}${paragraphs([verdict.reasons.join(' '), compared, notes.join(' ')])}
${table('Cosine similarity between groups of codes', rows.cosineRows(audit))}
<div class="figures">${figures.map((figure) => figure && drawnFigure(figure))}</div>
${table('Loss on masked codes', rows.lossRows(audit))}${table('Quality of neighbours', rows.neighbourRows(audit))}${paragraphs([rows.FREE_GRADE_NOTE], 'muted')}
${table("Welch's tests, with Holm's correction", rows.testRows(audit))}`,
  }
}
