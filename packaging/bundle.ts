// Builds both programs and packs them: `npx tsx packaging/bundle.ts deb | nsis | app,dmg [--debug]`.
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';

const { positionals, values } = parseArgs({ allowPositionals: true, options: { debug: { type: 'boolean' } } });
const [bundles] = positionals;
if (!bundles) throw new Error('name the bundles to make: deb, nsis or app,dmg');
process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const run = (program: string, ...args: string[]) => execFileSync(program, args, { stdio: 'inherit' });
const outputOf = (program: string, ...args: string[]) => execFileSync(program, args, { encoding: 'utf8' });

run('cargo', 'build', '--workspace', '--bins', '--locked', ...(values.debug ? [] : ['--release']));

const metadata = outputOf('cargo', 'metadata', '--no-deps', '--format-version=1');
const { target_directory: target } = JSON.parse(metadata) as { target_directory: string };
const suffix = process.platform === 'win32' ? '.exe' : '';
const modectl = `${target}/${values.debug ? 'debug' : 'release'}/modectl${suffix}`;
const staging = `${target}/packaging`;
mkdirSync(staging, { recursive: true });

// Tauri looks for a second program under a name that ends in the target triple.
copyFileSync(modectl, `${staging}/modectl-${outputOf('rustc', '--print', 'host-tuple').trim()}${suffix}`);

const completions = {
  bash: '/usr/share/bash-completion/completions/modectl',
  zsh: '/usr/share/zsh/vendor-completions/_modectl',
  fish: '/usr/share/fish/vendor_completions.d/modectl.fish',
};
const files: Record<string, string> = {};
for (const [shell, installed] of Object.entries(completions)) {
  writeFileSync(`${staging}/${shell}`, outputOf(modectl, 'completions', shell));
  files[installed] = `${staging}/${shell}`;
}

// In tauri.conf.json itself, these would make every ordinary build demand the staged files.
const config = { bundle: { externalBin: [`${staging}/modectl`], linux: { deb: { files } } } };
const options = ['--bundles', bundles, '--config', JSON.stringify(config), ...(values.debug ? ['--debug'] : [])];
run(process.execPath, 'node_modules/@tauri-apps/cli/tauri.js', 'bundle', ...options);
