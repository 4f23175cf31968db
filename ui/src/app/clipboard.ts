import { toast } from '../kit/toastList.svelte';
import { t } from './appearance.svelte';

export async function copyText(text: string) {
  await navigator.clipboard.writeText(text);
  toast(t('已复制', 'Copied'), { tone: 'success' });
}
