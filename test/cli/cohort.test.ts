import { readFileSync } from 'node:fs'
import { beforeAll, expect, test } from 'vitest'
import { commandLine } from '../support/cli.ts'
import { describeWithShared, readJson, shared } from '../support/shared.ts'

const reference = (name) => shared('reference/cohort', name)

describeWithShared('the reference cohort, with a patient on each side of every boundary', () => {
  const cli = commandLine()
  beforeAll(() => cli.text('import', reference('extract')))

  test('counts', async () =>
    expect(await cli.json('cohort', reference('study.json'))).toEqual(readJson(reference('expected.json'))))

  test('members', async () => {
    expect(await cli.text('cohort', reference('study.json'), '--members')).toBe(
      readFileSync(reference('members.csv'), 'utf8'),
    )
  })
})
