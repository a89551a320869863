import { launch } from './launcher.mjs'

const [verb, ...args] = process.argv.slice(2)
// npm runs scripts from the checkout, and keeps the user's folder in INIT_CWD.
await launch(verb, args, process.env.INIT_CWD ?? process.cwd())
