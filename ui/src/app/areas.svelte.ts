// The editor is painted and takes input first. The areas around it are a second script.
import { connect } from './ipc';
import { nextPaint } from './nextPaint';

export const areas = $state({ areLoaded: false });

export async function loadAreas() {
  await import('../areas');
  areas.areLoaded = true;
  void nextPaint().then(() => performance.mark('areas-painted'));
  // Rust keeps its events until now, when each has its listener.
  await connect();
}
