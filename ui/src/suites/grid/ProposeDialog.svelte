<script lang="ts">
  import { untrack } from 'svelte';
  import { listParts, partOf, proposeWordings } from '../../api/suites';
  import type { GridColumn, Wording, WordingPart } from '../../api/types';
  import { say, t, workspace } from '../../app';
  import { Button, Dialog, Field, Select, Spinner, toast } from '../../kit';
  import { settings } from '../../settings';
  import { suites } from '../suites.svelte';

  interface Props {
    file: string;
    column: GridColumn;
    wording: Wording | undefined;
    close: () => unknown;
  }

  const { file, column, wording, close }: Props = $props();

  const names = settings.choices.models.map(([name]) => name);
  const likely = untrack(() => [column.variant.provider, settings.activeModel, names[0]]);
  let connection = $state(likely.find((name) => name && names.includes(name)) ?? '');
  let parts = $state.raw<WordingPart[]>([]);
  let place = $state(0);
  let isAsking = $state(false);

  /** The prompt that the column already rewords comes first, and then the longest of the mode in hand. */
  async function load() {
    const [reworded] = wording?.changes ?? [];
    const own = reworded && (await partOf(reworded).catch(() => undefined));
    const mode = column.variant.mode ?? workspace.mode;
    const rank = (part: WordingPart) => (part.title === own?.title ? 2 : Number(part.change.mode === mode));
    const length = (part: WordingPart) => part.text?.length ?? 0;
    parts = (await listParts()).filter(length).toSorted((a, b) => rank(b) - rank(a) || length(b) - length(a));
  }
  void load();

  async function propose() {
    const target = parts[place]?.change;
    if (!target) return;
    isAsking = true;
    // The dialog may have been closed by the time that the model answers, so the outcome is told in toasts.
    try {
      const { added, refusals } = await proposeWordings(file, column.key, target, connection);
      for (const refusal of refusals) toast(say(refusal), { tone: 'warning' });
      if (added > 0) toast(t(`加入了 ${added} 个写法，还没有运行`, `Wordings added, not yet run: ${added}`));
    } finally {
      close();
      await suites.reloadGrid();
    }
  }
</script>

<Dialog
  title={t('让模型提议写法', 'Have a model propose wordings')}
  onclose={() => close()}
  data-testid="propose-dialog"
>
  <Field label={t('要改写的提示词', 'The prompt to reword')}>
    <Select bind:value={place} options={parts.map(({ title }, value) => ({ value, label: title }))} />
  </Field>
  <Field
    label={t('由哪个连接来写', 'The connection that writes them')}
    error={connection ? null : t('请先连接一个模型。', 'Connect a model first.')}
  >
    <Select bind:value={connection} options={names.map((name) => ({ value: name, label: name }))} />
  </Field>
  <p class="muted">
    {t(
      '会发出 3 次真实调用，每次带上这个提示词、至多 8 个失败的用例和 3 个通过的用例。提议会作为新的列加入，不会改动你的提示词。',
      'It makes 3 live calls, each with this prompt, up to 8 failed cases and 3 that passed. The proposals arrive as columns, and your prompt is not changed.',
    )}
  </p>
  {#snippet footer()}
    {#if isAsking}<Spinner />{/if}
    <Button onclick={() => close()}>
      {isAsking ? t('在后台等待', 'Wait in the background') : t('取消', 'Cancel')}
    </Button>
    <Button
      variant="primary"
      disabled={isAsking || !connection || parts.length === 0}
      data-testid="confirm-propose"
      onclick={propose}
    >
      {t('提议', 'Propose')}
    </Button>
  {/snippet}
</Dialog>

<style>
  p {
    margin: 0;
  }
</style>
