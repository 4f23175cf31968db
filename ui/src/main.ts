import './app/theme.css';
import './app/base.css';
import './areas';
import { mount } from 'svelte';
import { onNotice, start } from './api/app';
import App from './app/App.svelte';
import { describe, say } from './app/appearance.svelte';
import { connect, failedWith } from './app/ipc';
import { loadRemembered } from './app/remembered.svelte';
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
  const [startup] = await Promise.all([start(), connect()]);
  loadRemembered(startup.preferences);
  await enterWorkspace(startup.workspace);
  mount(App, { target: document.body, props: { storeFault: startup.storeFault } });
  if (startup.openFault) toast(say(startup.openFault.message), { tone: 'danger' });
}

void launch();
