<script lang="ts">
  import { t } from '../app';
  import { Dialog } from '../kit';
  import PasteForm from './PasteForm.svelte';

  const { table, close }: { table: string; close: (isSaved?: boolean) => void } = $props();
</script>

<Dialog title={t(`粘贴 ${table} 的行`, `Paste rows of ${table}`)} width={720} onclose={close}>
  <PasteForm {table} onsaved={() => close(true)} />
</Dialog>
