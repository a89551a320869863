import type { ReactElement } from 'react'
import { PRESETS, PRESET_NAMES } from '../../shared/presets.ts'
import { type Study, defaultsFor } from '../../shared/study.ts'
import { NumberField, Select } from '../components/fields.tsx'
import { Card } from '../components/layout.tsx'
import type { Draft } from '../draft.ts'

const SIZES = Object.fromEntries(
  PRESET_NAMES.map((name) => [name, `${name}: ${PRESETS[name].layers} layers, ${PRESETS[name].width} wide`]),
)

export function TrainOptions({ draft }: { draft: Draft }): ReactElement {
  const { study, problemAt } = draft
  const usual = defaultsFor(study.model?.preset)
  const training = (
    key: Exclude<keyof Study['training'], 'pretrainOn'>,
    label: string,
    hint?: string,
  ): ReactElement => (
    <NumberField
      label={label}
      hint={hint}
      value={study.training?.[key]}
      placeholder={usual.training[key]}
      problem={problemAt(`training.${key}`)}
      onChange={(value) => draft.changeIn('training', { [key]: value })}
    />
  )
  const seed = (key: 'seed' | 'splitSeed', label: string, hint: string): ReactElement => (
    <NumberField
      label={label}
      hint={hint}
      value={study[key]}
      placeholder={usual[key]}
      problem={problemAt(key)}
      onChange={(value) => draft.change({ [key]: value })}
    />
  )

  return (
    <Card title="The model" note="It first learns which codes go together, then each patient's hazards.">
      <Select
        label="Size"
        value={usual.model.preset}
        options={SIZES}
        hint="Larger models need far more patients and time."
        onChange={(preset) => draft.changeIn('model', { preset })}
      />
      <div className="pair fields">
        {training('pretrainEpochs', 'Pretraining epochs')}
        {training('hazardEpochs', 'Hazard epochs, at most')}
      </div>
      <details>
        <summary>Expert settings</summary>
        <div className="pair fields">
          {training('learningRate', 'Learning rate, pretraining', 'At its peak.')}
          {training('hazardLearningRate', 'Learning rate, hazards', 'At its peak.')}
          {training('batchSize', 'Batch size', 'Patients in each step.')}
          {training('patience', 'Patience', 'Epochs without progress before stopping.')}
          {seed('splitSeed', 'Split seed', 'Decides who is held out.')}
          {seed('seed', 'Seed', 'Decides all other chance.')}
        </div>
      </details>
    </Card>
  )
}
