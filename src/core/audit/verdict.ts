// The audit in plain words.
import { type Audit, PAIRS, type Share, type Verdict, signed } from '../../shared/audit.ts'
import { percent } from '../../shared/words.ts'

/** Mean cosines this close to zero, or to each other, count as level. */
const LEVEL = 0.05
const STRONG = 0.2

type Findings = Pick<Audit, 'cosine' | 'loss' | 'neighbours' | 'debiased'>

const HEADLINES: Record<Verdict['bias'], string> = {
  strong: 'Strong frequency bias: this model takes rare codes to be alike because they are rare.',
  some: 'Some frequency bias: how common a code is shows in its vector.',
  none: 'No frequency bias of note in the similarity of codes.',
  unclear: 'Too little was learned to tell: level similarities are what an untrained model shows too.',
}

const againstChance = ({ share, chance }: Share): string => `${percent(share)} (by chance, ${percent(chance)})`

function biasOf({ cosine, loss }: Findings): Verdict['bias'] {
  const [rare, across] = [cosine['rare-rare'].mean, cosine['comm-rare'].mean]
  const means = PAIRS.map((pair) => cosine[pair].mean)
  // One direction that every code shares raises all six alike, and says nothing about frequency.
  const isLevel =
    Math.max(Math.abs(rare), Math.abs(across)) <= LEVEL || Math.max(...means) - Math.min(...means) <= LEVEL
  if (!isLevel) return rare > STRONG && rare - across > STRONG ? 'strong' : 'some'
  const hasLearned = loss.all !== null && (loss.frequencyBaseline === null || loss.all < loss.frequencyBaseline)
  return hasLearned ? 'none' : 'unclear'
}

function lossSentence({ all, frequencyBaseline }: Findings['loss']): string {
  if (all === null) return 'This run has no held-out loss, so nothing here shows that it learned.'
  if (frequencyBaseline === null) return `Its loss on held-out codes is ${all.toFixed(2)}.`
  const against = `loss ${all.toFixed(2)} against ${frequencyBaseline.toFixed(2)}`
  return all < frequencyBaseline
    ? `It guesses held-out codes better than their frequencies alone do (${against}).`
    : `It guesses held-out codes no better than their frequencies alone do (${against}): pretrain for longer.`
}

function neighbourSentences({ neighbours: { rare, family, groupings }, debiased }: Findings): string {
  const independent = groupings.find(({ usedInTraining }) => !usedInTraining)
  const opening = `Of a rare code's nearest codes,`
  const sentences = [rare.chance < 1 ? `${opening} ${againstChance(rare)} are rare too.` : opening]
  if (independent) {
    sentences.push(
      `${againstChance(independent.all)} share its group in ${independent.name}; outside its own prefix, ${againstChance(independent.beyondPrefix)} do.`,
    )
  } else if (family) {
    const caveat = debiased ? ' Vectors composed from ancestors get that for free, so it does not show learning.' : ''
    sentences.push(`${againstChance(family.all)} are from its own family.${caveat}`)
  }
  return sentences.join(' ')
}

export function verdictOn(findings: Findings): Verdict {
  const { cosine } = findings
  const bias = biasOf(findings)
  const similarity =
    `Two rare codes have a similarity of ${signed(cosine['rare-rare'].mean)} on average, and a rare and a common code ` +
    `${signed(cosine['comm-rare'].mean)}. Without bias both lie within ${LEVEL} of zero.`
  return {
    bias,
    headline: HEADLINES[bias],
    reasons: [similarity, neighbourSentences(findings), lossSentence(findings.loss)],
  }
}
