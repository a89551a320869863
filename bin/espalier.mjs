#!/usr/bin/env node
import { launch } from '../scripts/launcher.mjs'

await launch('cli', process.argv.slice(2), process.cwd())
