// The command line: its arguments and its exit status. docs/commands.md is the reference.
import { Command, CommanderError, Option } from 'commander'
import manifest from '../../package.json' with { type: 'json' }
import { errorCode, toFailure } from '../shared/errors.ts'
import { EVENT_KINDS } from '../shared/extract.ts'
import { DATE_FORMATS } from '../shared/mapping.ts'
import { type Context, inWorkspace } from './context.ts'
import * as extracts from './extract-commands.ts'
import { tell } from './output.ts'
import { doctorCommand, predictCommand, runCommand, runsCommand, sampleCommand } from './run-commands.ts'
import { cohortCommand, sequenceCommand } from './study-commands.ts'

const [FAULT, REFUSED] = [1, 2]

const program = new Command('espalier')
  .description('From an exported EHR extract to per-patient hazard curves. For research, not for clinical decisions.')
  .version(manifest.version)
  .option('--workspace <dir>', 'where extracts, studies and runs are kept (default: the one that the app opens)')
  .option('--json', 'print one JSON object instead of text')
  .configureHelp({ showGlobalOptions: true })
  .showHelpAfterError('Add --help to see the commands and their options.')
  .exitOverride()

/** `action` gets the command's arguments, then its options. */
function command<Rest extends unknown[]>(
  usage: string,
  description: string,
  action: (context: Context, ...rest: Rest) => unknown,
): Command {
  const programs = { node: process.execPath, folder: import.meta.dirname }
  return program
    .command(usage)
    .description(description)
    .action((...rest) => inWorkspace(programs, program.opts(), (context) => action(context, ...(rest as Rest))))
}

command('import <paths...>', 'import a folder, a zip archive or files; the format is detected', extracts.importCommand)
  .option('--name <name>', "the extract's name (default: the path's base name)")
  .addOption(new Option('--date-format <format>', 'how to read dates that could mean two days').choices(DATE_FORMATS))
  .option('--kinds <list>', `the kinds of event to bring in, from ${EVENT_KINDS.join(',')}`)
  .option('--map <file>', 'read your own tables as this mapping says')
  .option('--save-map <file>', 'write a first guess at a mapping, and import nothing')
command('extracts', 'list the extracts', extracts.listCommand)
command('profile <name>', 'show what an extract holds, and what a study must know about it', extracts.profileCommand)
command('patients <name>', "print an extract's patients as CSV", extracts.tableCommand('patients'))
command('events <name>', "print an extract's events as CSV", extracts.tableCommand('events'))
command('codes <name>', "print an extract's codes and titles as CSV", extracts.tableCommand('codes'))
command('ledger <name>', "print what became of each file's rows as CSV", extracts.tableCommand('ledger'))
command('rename <name> <new-name>', 'rename an extract', extracts.renameCommand)
command(
  'delete <name>',
  "delete an extract's records; its runs keep their models and predictions",
  extracts.deleteCommand,
)
command(
  'dictionary <files...>',
  'add code titles, for every extract that lacks them',
  extracts.dictionaryCommand,
).option('--system <system>', "the codes' system, if the files do not show it")
command('cohort <study>', "count a study's cohort, rule by rule", cohortCommand).option(
  '--members',
  'print the members as CSV',
)
command('sequence <study>', 'show what the model sees of one patient', sequenceCommand).requiredOption(
  '--patient <id>',
  'the patient',
)
command('run [study]', 'pretrain, fit hazards and evaluate', runCommand).option(
  '--resume <run>',
  'carry on from the last checkpoint',
)
command('runs', 'list the runs', runsCommand)
command('predict <run>', "print each cohort member's curve as CSV", predictCommand)
  .option('--extract <name>', 'apply the run to another extract')
  .option('--patient <id>', 'only this patient')
command('sample', 'simulate a synthetic extract, and run the sample study on it', sampleCommand)
command('doctor', 'show the backend and the device, and what a GPU would need', doctorCommand)

process.umask(0o077)
// A reader such as `head` may close the pipe early, which is no failure.
for (const stream of [process.stdout, process.stderr])
  stream.on('error', (error) => errorCode(error) === 'EPIPE' || (process.exitCode = FAULT))

try {
  await program.parseAsync()
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : REFUSED
  else if (errorCode(error) !== 'EPIPE') {
    const { kind, message } = toFailure(error)
    tell(process.env.ESPALIER_DEBUG && error instanceof Error ? String(error.stack) : message)
    process.exitCode = kind === 'refusal' ? REFUSED : FAULT
  }
}
