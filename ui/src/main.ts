import './app/theme.css';
import './app/base.css';
import { startup } from './app/startup';
import { mount } from 'svelte';
import { onNotice } from './api/app';
import App from './app/App.svelte';
import { describe, say } from './app/appearance.svelte';
import { loadAreas } from './app/areas.svelte';
import { nextPaint } from './app/nextPaint';
import { failedWith } from './app/ipc';
import { loadRemembered } from './app/remembered.svelte';
import { documents } from './editor/documents.svelte';
import { enterWorkspace } from './files/opening';
import { toast } from './kit';

function report(error: unknown) {
  // Panes may still have questions on their way when the workspace is closed.
  if (!failedWith(error, 'no-workspace')) toast(describe(error), { tone: 'danger' });
}

addEventListener('unhandledrejection', (event) => report(event.reason));
addEventListener('error', (event) => event.error && report(event.error));
onNotice(({ fault }) => toast(say(fault.message), { tone: 'warning' }));

async function launch() {
  const { preferences, workspace, storeFault, openFault } = await startup;
  loadRemembered(preferences);
  await enterWorkspace(workspace);
  const editorComesFirst = documents.active !== null;
  if (!editorComesFirst) await loadAreas();
  mount(App, { target: document.body, props: { storeFault } });
  if (openFault) toast(say(openFault.message), { tone: 'danger' });
  if (editorComesFirst) await nextPaint().then(loadAreas);
}

void launch();
