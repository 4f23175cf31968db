<!-- One column, edited beside the grid. -->
<script lang="ts">
  import { Copy, Play, Plus } from 'lucide';
  import { listParts } from '../../api/suites';
  import type { GridEdit } from '../../api/types';
  import { describe, isComposing, t } from '../../app';
  import { Banner, Button, Field, Input, quickPick, Section, Select } from '../../kit';
  import { suites } from '../suites.svelte';
  import { shortName } from '../words';
  import ChangeForm from './ChangeForm.svelte';
  import { change, changeOf } from './columns';
  import { type Draft, drafts } from './draft.svelte';
  import { letterOf } from './shown';
  import VariantForm from './VariantForm.svelte';

  let { draft = $bindable() }: { draft: Draft } = $props();

  const NEW = '\n';
  let error = $state('');
  let isSaving = $state(false);
  const grid = $derived(suites.grid?.file === draft.home.file ? suites.grid : null);
  const wordings = $derived(grid?.spec.wordings ?? []);
  const sharers = $derived(
    grid?.columns.filter(({ variant }) => variant.wording === draft.variant.wording).length ?? 0,
  );

  const heading = $derived.by(() => {
    const place = grid?.columns.findIndex(({ key }) => key === draft.column) ?? -1;
    if (place >= 0) return t(`${letterOf(place)} 列`, `Column ${letterOf(place)}`);
    return draft.home.file ? shortName(draft.home.file) : t('新的对比表', 'A new grid');
  });

  function chooseWording(name: string) {
    const known = wordings.find((wording) => wording.name === name);
    draft.variant.wording = known?.name;
    if (name === NEW) draft.wording = { name: '', changes: draft.wording?.changes ?? [] };
    else draft.wording = known ? structuredClone(known) : null;
    if (draft.wording?.changes.length === 0) void pickPrompt();
  }

  /** With a place, the change that is there moves to the prompt, and keeps what it says. */
  async function pickPrompt(place?: number) {
    const choices = (await listParts()).map((part) => ({
      label: part.title,
      detail: part.text?.slice(0, 80),
      run() {
        draft.wording ??= { name: '', changes: [] };
        const { changes } = draft.wording;
        const old = changes[place ?? -1];
        if (!old) changes.push(changeOf(part));
        else changes[place ?? -1] = { ...part.change, text: old.text, attributes: old.attributes };
      },
    }));
    await quickPick(t('要改哪个提示词？', 'Which prompt is to be reworded?'), choices);
  }

  async function save({ thenRun }: { thenRun: boolean }) {
    const { home, column, variant, wording: written } = $state.snapshot(draft);
    const wording = written?.changes.length ? written : null;
    const fields = { variant: wording ? variant : { ...variant, wording: null }, wording };
    const edit: GridEdit = column ? { kind: 'change', column, ...fields } : { kind: 'add', ...fields };
    isSaving = true;
    try {
      await change(home, edit);
    } catch (failure) {
      error = describe(failure);
      return;
    } finally {
      isSaving = false;
    }
    drafts.close();
    if (thenRun) await suites.runGrid();
  }

  /** What has been typed becomes a wording of its own, and the column keeps its text and its results. */
  function branch() {
    draft.column = null;
    Object.assign(draft.variant, { wording: null, label: null, provider: null, model: null });
    if (draft.wording) draft.wording.note = null;
    void save({ thenRun: false });
  }

  function onkeydown(event: KeyboardEvent) {
    if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey) || isComposing(event) || isSaving) return;
    event.preventDefault();
    void save({ thenRun: true });
  }
</script>

<!-- svelte-ignore a11y_no_static_element_interactions -->
<div class="fill" data-testid="column-form" data-own-keys="Mod-Enter" {onkeydown}>
  <div class="scroll form">
    <div class="pair">
      <Field label={t('写法', 'Wording')}>
        <Select
          bind:value={() => draft.variant.wording ?? (draft.wording ? NEW : ''), chooseWording}
          data-testid="wording"
          options={[
            { value: '', label: t('和文件里一样', 'As in the files') },
            ...wordings.map(({ name }) => ({ value: name, label: name })),
            { value: NEW, label: t('新的写法', 'A new wording') },
          ]}
        />
      </Field>
      {#if draft.wording}
        <Field label={t('名称', 'Name')}>
          <Input
            bind:value={draft.wording.name}
            placeholder={t('如：更简短', 'Such as: shorter')}
            data-testid="wording-name"
          />
        </Field>
      {/if}
    </div>
    {#if draft.wording}
      {const changes = $derived(draft.wording.changes)}
      {#if draft.wording.note}<p class="muted">{draft.wording.note}</p>{/if}
      {#each changes as own, index (own)}
        <ChangeForm
          bind:change={() => own, (next) => (changes[index] = next)}
          onmove={() => pickPrompt(index)}
          onremove={() => changes.splice(index, 1)}
        />
      {/each}
      {#if draft.column && draft.variant.wording && sharers > 1}
        <p class="muted">
          {t(`${sharers} 列都用这个写法，会一起改。`, `${sharers} columns have this wording, and all change.`)}
        </p>
      {/if}
    {/if}
    <div class="row">
      <Button small variant="ghost" icon={Plus} data-testid="add-prompt" onclick={() => pickPrompt()}>
        {draft.wording?.changes.length
          ? t('再改一个提示词…', 'Reword another prompt…')
          : t('改写一个提示词…', 'Reword a prompt…')}
      </Button>
      {#if draft.column && draft.wording}
        <Button small variant="ghost" icon={Copy} disabled={isSaving} data-testid="save-as-new" onclick={branch}>
          {t('另存为新的一列', 'Save as a new column')}
        </Button>
      {/if}
    </div>
    <div class="rest">
      <Section title={t('模型和其他设置', 'Model and other settings')} open={!draft.wording}>
        <VariantForm bind:variant={draft.variant} isNew={draft.column === null} />
      </Section>
    </div>
  </div>
  {#if error}<Banner tone="danger" data-testid="column-error">{error}</Banner>{/if}
  <footer class="row">
    <b class="grow ellipsis muted">{heading}</b>
    <Button data-testid="cancel-column" onclick={() => drafts.close()}>{t('取消', 'Cancel')}</Button>
    <Button disabled={isSaving} data-testid="save-column" onclick={() => save({ thenRun: false })}>
      {draft.column ? t('保存', 'Save') : t('添加', 'Add')}
    </Button>
    <Button
      variant="primary"
      icon={Play}
      disabled={isSaving || suites.busy}
      data-testid="save-and-run"
      onclick={() => save({ thenRun: true })}
    >
      {draft.column ? t('保存并运行', 'Save and run') : t('添加并运行', 'Add and run')}
    </Button>
  </footer>
</div>

<style>
  .form {
    display: flex;
    flex-direction: column;
    gap: 8px;
    padding: 8px 10px 0;
    overflow-x: hidden;
  }
  .pair {
    display: grid;
    grid-auto-columns: 1fr;
    grid-auto-flow: column;
    gap: 8px;
  }
  .rest {
    margin: 0 -10px;
  }
  p {
    margin: 0;
    font-size: var(--text-sm);
  }
  footer {
    flex: none;
    padding: 8px 10px;
    border-top: 1px solid var(--border);
  }
</style>
