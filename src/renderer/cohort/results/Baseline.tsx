import type { ReactElement } from 'react'
import { COUNTS_INDEX_DAYS, baselineCsv, baselineRows } from '../../../domain/present/baseline-rows.ts'
import { Drawing } from '../../charts/Drawing.tsx'
import { TableHead, TableRow } from '../../components/layout.tsx'
import { Answer } from '../../components/states.tsx'
import { type Draft, useSlowPreview } from '../../draft.ts'

const NOTE =
  'Patients who left observation early are among those with no outcome seen, so these columns are not risks. Small counts are not hidden here, as they are in the report.'

export function Baseline({ draft }: { draft: Draft }): ReactElement {
  const preview = useSlowPreview('cohort.baseline', draft, ['cohort', 'predictors', 'sequence'])
  return (
    <Answer {...preview} waiting="Describing the cohort…">
      {(table) => {
        const { head, blocks } = baselineRows(table)
        return (
          <Drawing
            title="Table 1"
            subtitle="The cohort on the index day, by how follow-up ended"
            note={table.repeats ? `${COUNTS_INDEX_DAYS} ${NOTE}` : NOTE}
            rows={() => baselineCsv({ head, blocks })}
          >
            <table className="baseline-table">
              <TableHead head={head} />
              {[...blocks.entries()].map(([block, { title, rows, isWide }]) => (
                <tbody key={block} className={isWide && 'long-cells'}>
                  {title && (
                    <tr>
                      <th scope="rowgroup" colSpan={head.length}>
                        {title}
                      </th>
                    </tr>
                  )}
                  {rows.map((cells) => (
                    <TableRow key={cells[0]} head={head} cells={cells} />
                  ))}
                </tbody>
              ))}
            </table>
          </Drawing>
        )
      }}
    </Answer>
  )
}
