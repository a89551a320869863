// Lists of codes as papers, supplements and spreadsheets print them.
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { indices } from '../../../src/domain/base/arrays.ts'
import { readPastedCodes } from '../../../src/domain/cohort/codes/pasted-codes.ts'
import { patternMatcher } from '../../../src/domain/record/codes.ts'

const entries = (system, codes) =>
  codes.split(' ').map((code) => ({ code: `${system}:${code}`, title: '', patients: 1 }))

const EXTRACT = [
  ...entries('ICD10CM', 'V434XXA B20 C4491 C509 E109 E119 E538 I110 I214 I5022 I509 I636 I639 N183 U071'),
  ...entries('ICD9CM', '2005 25000 311 41001 4280 42822 43401 V434'),
  ...entries('ICD9PCS', '3615 410'),
  ...entries('ICD10PCS', 'B2011ZZ 0DB68ZX'),
  ...entries('CPT4', '99213'),
  ...entries('LOINC', '33914-3'),
]

const SHORT = { ICD10CM: '', ICD9CM: '', ICD9PCS: 'op:', ICD10PCS: 'op:' }

/** What is taken in, then what is left out after "−", then what is asked about after "?". */
function read(text, codes = EXTRACT) {
  const { patterns, exceptions, unclear } = readPastedCodes(text, codes)
  const short = (pattern) => pattern.replace(/^(\w+):/, (whole, system) => SHORT[system] ?? whole)
  return [
    ...patterns.map(short),
    ...exceptions.map((each) => `−${short(each)}`),
    ...unclear.map((each) => `?${each.text}`),
  ].join(' ')
}

test.each([
  ['N18.3-N18.5', 'N18.3* N18.4* N18.5*'],
  ['428.0-428.9', '428*'],
  ['C00-D49', 'C* D0* D1* D2* D3* D4*'],
  ['I60 to I64', 'I60* I61* I62* I63* I64*'],
  ['I60 through I62', 'I60* I61* I62*'],
  ['between I60 and I61', 'I60* I61*'],
  ['I60 — I61; I62−I63; I64‑I65', 'I60* I61* I62* I63* I64* I65*'],
  ['I60–\nI61', 'I60* I61*'],
  ['I60..I61', 'I60* I61*'],
  ['I60–69', 'I6*'],
  ['I20-2', 'I20* I21* I22*'],
  ['I21.0–4', 'I21.0* I21.1* I21.2* I21.3* I21.4*'],
  ['428.0–.2', '428.0* 428.1* 428.2*'],
  ['410-12', '410* 411* 412*'],
  ['250.00–03', '250.00* 250.01* 250.02* 250.03*'],
  ['140.x–172.x', '14* 15* 16* 170* 171* 172*'],
  ['194.x–195.2', '194* 195.0* 195.1* 195.2*'],
  ['I50*-I51*', 'I50* I51*'],
  ['E10.- to E11.-', 'E10* E11*'],
  ['O00-O9A', 'O*'],
  ['C43-C44', 'C43* C44* C4A*'],
  ['C73-C75', 'C73* C74* C75*'],
  ['C75.9-C76', 'C75.9* C76* C7A* C7B*'],
  ['C40-C49', 'C4*'],
  ['M08-M11', 'M08* M09* M10* M11* M1A*'],
  ['E800.0-E800.1', 'E800.0* E800.1*'],
  ['36.10-36.19', 'op:36.1*'],
  ['CPT 99211-99213', 'CPT4:99211 CPT4:99212 CPT4:99213'],
  ['33914-3', 'LOINC:33914-3'],
  ['E11.0 to .2', 'E11.0* E11.1* E11.2*'],
  ['I64-I60', '?I64-I60'],
  ['428-I50', '?428-I50'],
  ['410.x1-414.x1', '?410.x1-414.x1'],
])('a range: %j', (text, expected) => expect(read(text)).toBe(expected))

test.each([
  ['Heart failure: I50, I11.0', 'I50* I11.0'],
  ['Heart failure:I50', 'I50*'],
  ['Heart failure I50', 'I50*'],
  ['I50: Heart failure\nI11.0 - Hypertensive heart disease', 'I50* I11.0'],
  ['I50 Heart failure I11.0 Hypertensive heart disease', 'I50* I11.0'],
  ['heart failure (428), depression (311)', '428* 311'],
  ['428 (heart failure, congestive), 311 (depression)', '428* 311'],
  ['Heart failure, 428; depression, 311', '428* 311'],
  ['1. I50\n2) I11.0\n• E11\n- E10', 'I50* I11.0 E11* E10*'],
  ['I50/I11.0 & E11 or E10', 'I50* I11.0 E11* E10*'],
  ['Stroke was defined by codes I63 and I64 in any position.', 'I63* I64'],
  ['T2DM: E11; COVID-19: U07.1; CKD stage 3-5: N18.3', 'E11* U07.1 N18.3'],
  ['30-day readmission for I50.x (n = 1,234; 12.5%) [12-14]', 'I50*'],
  ['E11.9 Type 2 diabetes without complications, E10.9', 'E11.9 E10.9'],
  ['I50·9, I11.0†, E11.9², Ｅ１０', 'I50.9 I11.0 E11.9 E10*'],
  ['I50.1, .2 and .9', 'I50.1 I50.2* I50.9'],
  ["dx LIKE 'I50%' OR dx IN ('I110', 'E119')", 'I50* I11.0 E11.9'],
  ['B20', 'B20'],
  ['765.02 Extreme immaturity, 500-749 grams', '765.02'],
  ['Z68.26 Body mass index [BMI] 26.0-26.9, adult', 'Z68.26 ?26.0-26.9'],
  ['BMI 26.0-26.9 (Z68.26), BMI of 40.0', 'Z68.26 ?26.0-26.9 ?40.0'],
  ['Z68.26 Overweight (26.0-26.9)', 'Z68.26 ?26.0-26.9'],
  ['Bypass 36.10-36.19', 'op:36.1*'],
  ['I50.[12]', '?I50._12'],
  ['Vitamin B12 deficiency: E53.8', 'E53.8 ?B12'],
  ['I50 (Quan et al., 2005)', 'I50* ?2005'],
  ['I50 (311)', 'I50* ?311'],
  ['I50.1, 2, 9', 'I50.1 ?2 ?9'],
  ['I5O, DI50', '?I5O ?DI50'],
])('codes among words: %j', (text, expected) => expect(read(text)).toBe(expected))

test.each([
  ['ICD-10: I50.x; ICD-9: 428.x', 'I50* 428*'],
  ['ICD-9-CM codes 410 and 428; ICD-10-CM code I21', '410* 428* I21*'],
  ['410 (ICD-9) and I21 (ICD-10)', '410* I21*'],
  ['410 in ICD-9, I21 in ICD-10', '410* I21*'],
  ['ICD-9\n410\nStroke: I63', '410* I63*'],
  ['ICD9: 428,\n410', '428* 410*'],
  ['ICD-9/10: 428.x, I50.x', '428* I50*'],
  ['ICD-9 procedure codes 36.1x, 41', 'op:36.1* op:41*'],
  ['ICD-9: 36.15', 'op:36.15'],
  ['ICD-10-PCS: B20, 0DB68ZX', 'op:B20* op:0DB68ZX'],
  ['410', '?410'],
  ['428', '428*'],
  ['410, 428.x', '410* 428*'],
  ['V43.4', '?V43.4'],
  ['428.x, V43.4; I50', '428* V43.4 I50*'],
  ['ICD-8: 427.09; ICD-10: I50', 'I50* ?427.09'],
  ['ICD-10: E11; ATC: A10', 'E11* ?A10'],
])('systems: %j', (text, expected) => expect(read(text)).toBe(expected))

test.each([
  ['I50.x (except I50.9)', 'I50* −I50.9'],
  ['I50.x (except I50.9), I11.0', 'I50* I11.0 −I50.9'],
  ['I50.x except I50.9, I50.1, I11.0', 'I50* I11.0 −I50.9 −I50.1'],
  ['I63 but not I63.6; I64', 'I63* I64 −I63.6'],
  ['I63 [excl. I63.6]', 'I63* −I63.6'],
  ['I63 other than I63.6', 'I63* −I63.6'],
  ['I63 with the exception of I63.6', 'I63* −I63.6'],
  ['I63 (I63.6 excluded)', 'I63* −I63.6'],
  ['433.x1, 434 (excluding 434.x0), 436', '433.?1 434* 436 −434.?0'],
  ['C40-C59 except non-melanoma skin cancer (C44)', 'C4* C5* −C44*'],
  ['Any malignancy, except of skin: C50', 'C50*'],
  ['I63\nExclusions: venous (I63.6), unspecified (I63.9)', 'I63* −I63.6 −I63.9'],
  ['Exclude\nI63.6\nInclude\nI63', 'I63* −I63.6'],
  ['Cancer, except C44: C40-C59', 'C4* C5* −C44*'],
  ['I50, excluding patients with E10', 'I50* ?E10'],
  ['Patients were excluded if they had E10 or E11', '?E10 ?E11'],
  ['I50 (except acute)', 'I50* ?"except acute"'],
])('exceptions: %j', (text, expected) => expect(read(text)).toBe(expected))

test.each([
  ['4280\tCHF\t311', '428.0 ?311'],
  ['4280\t311', '428.0 ?311'],
  ['CHF\t4280\t311\t12.5', '428.0 ?311 ?12.5'],
  ['311\tI50\tHeart failure', 'I50* ?311'],
  ['4280,CHF,311', '428.0 ?311'],
  ['"4280","CHF, unspecified","311"', '428.0 ?311'],
  ['4280;CHF;311', '428.0 ?311'],
  ['4280   CHF   311', '428.0 ?311'],
  ['| 4280 | CHF | 311 |', '428.0 ?311'],
  ['I50,311\nE11,25', 'I50* E11* ?311'],
  ['code,count\n4280,311\n25000,428', '428.0 250.00'],
  ['Patients\tCode\n311\t4280', '428.0'],
  ['I50\tAs after a 311 test, except 428', 'I50*'],
  ['CHF\t428.0\tI50.x', '428.0 I50*'],
  ['Condition\tICD-9\tICD-10\tWeight\nCardiac\t\t\t\nMI\t410\tI21, I22\t100', '410* I21* I22'],
  ['Outcome\tCodes\tExcluded\nStroke\tI63\tI63.6', 'I63* −I63.6'],
])('tables: %j', (text, expected) => expect(read(text)).toBe(expected))

test("ICD-10 is the extract's own edition of it", () => {
  expect(read('ICD-10: I50.x, I60-I61', entries('ICD10CA', 'I500'))).toBe('ICD10CA:I50* ICD10CA:I60* ICD10CA:I61*')
})

test('a range takes in the codes between its ends, and no other', async () => {
  const all = indices(3000).map((place) => 'CDE'[Math.floor(place / 1000)] + String(place % 1000).padStart(3, '0'))
  const end = fc.tuple(fc.constantFrom(...all), fc.constantFrom(3, 4)).map(([code, length]) => code.slice(0, length))
  const printed = (code) => code.replace(/^(...)(.)/, '$1.$2')
  await fc.assert(
    fc.property(end, end, (one, other) => {
      const [from, to] = [one, other].toSorted((a, b) => a.localeCompare(b))
      const matchers = readPastedCodes(`${printed(from)}–${printed(to)}`, EXTRACT).patterns.map((each) =>
        patternMatcher(each),
      )
      expect(all.filter((code) => matchers.some((matcher) => matcher.test(`ICD10CM:${code}`)))).toEqual(
        all.filter((code) => code >= from && code.slice(0, to.length) <= to),
      )
    }),
    { numRuns: 100 },
  )
})
