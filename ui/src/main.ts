import './app/theme.css';
import './app/base.css';
import './areas';
import { mount } from 'svelte';
import { onNotice, start } from './api/app';
import App from './app/App.svelte';
import { describe, say } from './app/appearance.svelte';
import { connect } from './app/ipc';
import { loadRemembered } from './app/remembered.svelte';
import { enterWorkspace } from './files/opening';
import { toast } from './kit';

addEventListener('unhandledrejection', (event) => toast(describe(event.reason), { tone: 'danger' }));
addEventListener('error', (event) => event.error && toast(describe(event.error), { tone: 'danger' }));
onNotice(({ fault }) => toast(say(fault.message), { tone: 'warning' }));

async function launch() {
  const [startup] = await Promise.all([start(), connect()]);
  loadRemembered(startup.preferences);
  await enterWorkspace(startup.workspace);
  mount(App, { target: document.body, props: { storeFault: startup.storeFault } });
  if (startup.openFault) toast(say(startup.openFault.message), { tone: 'danger' });
}

void launch();
