import { exportDemo, setPresenting } from '../api/preview';
import { t, workspace } from '../app';
import { chat } from '../chat';
import { toast } from '../kit';

class Presentation {
  on = $state(false);

  async set(on: boolean) {
    this.on = on;
    await setPresenting(on);
  }
}

export const presentation = new Presentation();

export async function saveDemo() {
  const path = await exportDemo(workspace.mode ?? '', chat.runId);
  if (path) toast(t(`演示已保存到 ${path}`, `The demo was saved to ${path}`), { tone: 'success' });
}
