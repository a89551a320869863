#!/usr/bin/env node
import { launch } from '../scripts/launcher.mjs'

await launch('start', process.argv.slice(2), process.cwd())
