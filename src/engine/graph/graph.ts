// A TensorFlow graph under construction, written as protobuf text. Nothing is computed here.

type DType = 'float' | 'int32' | 'int16' | 'int64' | 'uint64' | 'bool'

/** A size that is known only when the graph runs. */
export const ANY = -1
export type Shape = readonly number[]

/**
 * How the gradient of a result becomes the gradient of one of its inputs. `addTo`, if given, adds that share to the
 * input's other shares more cheaply than by building it first.
 */
export type GradientRule = readonly [
  input: Tensor,
  rule: (upstream: Tensor) => Tensor,
  addTo?: (others: Tensor, upstream: Tensor) => Tensor,
]

export type Tensor = {
  readonly graph: Graph
  /** `node:output`, as TensorFlow names it. */
  readonly ref: string
  readonly dtype: DType
  readonly shape: Shape
  /** The order of creation, which is also an order in which the graph can be computed. */
  readonly order: number
  readonly rules: readonly GradientRule[]
}

/** Normal noise with this deviation, or fixed values: one for all, or one for each cell. 'unset' takes no memory until assigned. */
export type Initial = { deviation: number } | number | number[] | 'unset'

export type Variable = { name: string; handle: string; value: Tensor; initial: Initial; trainable: boolean }

/** Values in protobuf text, as `attribute` writes them. */
export type Attributes = Record<string, string>

const shapeText = (shape: Shape): string => shape.map((size) => `dim{size:${size}}`).join('')
const typeText = (dtype: DType): string => `DT_${dtype.toUpperCase()}`

export const attribute = {
  type: (dtype: DType): string => `type:${typeText(dtype)}`,
  flag: (value: boolean): string => `b:${value}`,
  int: (value: number): string => `i:${value}`,
  shape: (shape: Shape): string => `shape{${shapeText(shape)}}`,
}

export class Graph {
  readonly inputs = new Map<string, { fed: string; value: Tensor }>()
  readonly variables = new Map<string, Variable>()
  /** What the nodes ask of TensorFlow, for checking against its older versions. */
  readonly uses: { name: string; op: string; inputs: readonly string[]; attributes: Attributes }[] = []
  private readonly nodes: string[] = []
  private readonly constants = new Map<string, Tensor>()
  private tensorCount = 0

  /** Adds a node and returns its name. An input written `^name` only has to run first. */
  node(op: string, inputs: readonly string[], attributes: Attributes): string {
    const name = `${op}_${this.nodes.length}`
    const fields = [
      ...inputs.map((input) => `input:"${input}"`),
      ...Object.entries(attributes).map(([key, value]) => `attr{key:"${key}" value{${value}}}`),
    ]
    this.nodes.push(`node{name:"${name}" op:"${op}" ${fields.join(' ')}}`)
    this.uses.push({ name, op, inputs, attributes })
    return name
  }

  tensor(ref: string, dtype: DType, shape: Shape, rules: readonly GradientRule[] = []): Tensor {
    return { graph: this, ref, dtype, shape, order: this.tensorCount++, rules }
  }

  /**
   * A value fed on each run. Asking for a name again gives the same input. Floats arrive as the bits of integers: the
   * binding sends any other type to a GPU at once, and then fetches it back to feed it.
   */
  input(name: string, dtype: 'float' | 'int32', shape: Shape): Tensor {
    if (!this.inputs.has(name)) {
      const bits = attribute.type('int32')
      const fed = `${this.node('Placeholder', [], { dtype: bits, shape: attribute.shape(shape) })}:0`
      const ref = dtype === 'int32' ? fed : `${this.node('Bitcast', [fed], { T: bits, type: attribute.type(dtype) })}:0`
      this.inputs.set(name, { fed, value: this.tensor(ref, dtype, shape) })
    }
    return this.inputs.get(name)!.value
  }

  constant(value: number | readonly number[], dtype: DType = 'float'): Tensor {
    const [shape, values] = typeof value === 'number' ? [[], [value]] : [[value.length], value]
    const field = dtype === 'float' || dtype === 'int64' ? `${dtype}_val` : 'int_val'
    const cells = values.map((cell) => `${field}:${cell}`).join(' ')
    const text = `tensor{dtype:${typeText(dtype)} tensor_shape{${shapeText(shape)}} ${cells}}`
    if (!this.constants.has(text)) {
      const node = this.node('Const', [], { dtype: attribute.type(dtype), value: text })
      this.constants.set(text, this.tensor(`${node}:0`, dtype, shape))
    }
    return this.constants.get(text)!
  }

  /** Lives in the session between runs. Asking for a name again gives the same variable. */
  variable(name: string, shape: Shape, initial: Initial, trainable = true): Variable {
    if (!this.variables.has(name)) {
      const dtype = attribute.type('float')
      const handle = this.node('VarHandleOp', [], { dtype, shape: attribute.shape(shape), shared_name: `s:"${name}"` })
      const value = this.tensor(`${this.node('ReadVariableOp', [handle], { dtype })}:0`, 'float', shape)
      this.variables.set(name, { name, handle, value, initial, trainable })
    }
    return this.variables.get(name)!
  }

  /** Returns the node, which runs only if something fetched comes `after` it. */
  assign({ handle }: Variable, value: Tensor, how: 'set' | 'add' = 'set'): string {
    const op = how === 'set' ? 'AssignVariableOp' : 'AssignAddVariableOp'
    return this.node(op, [handle, value.ref], { dtype: attribute.type('float') })
  }

  /** The binding can only fetch tensors, so side effects hang on a fetched one. */
  after(effects: readonly string[], value: Tensor = this.constant(0)): Tensor {
    const inputs = [value.ref, ...effects.map((effect) => `^${effect}`)]
    return this.tensor(
      `${this.node('Identity', inputs, { T: attribute.type(value.dtype) })}:0`,
      value.dtype,
      value.shape,
    )
  }

  toSavedModelText(): string {
    // The producer version is that of TensorFlow 2.7, the oldest that users get.
    return `meta_graphs{meta_info_def{tags:"serve"} graph_def{${this.nodes.join('\n')} versions{producer:898}}}`
  }
}
