import { getInstructions } from '../api/settings';
import { openDialog } from '../kit';

export async function editInstructions() {
  const initial = await getInstructions();
  await openDialog((await import('./InstructionsDialog.svelte')).default, { initial });
}
