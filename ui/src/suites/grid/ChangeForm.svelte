<!-- What a wording makes of one prompt: its text, and any attributes. -->
<script lang="ts">
  import { Diff, Ellipsis, X } from 'lucide';
  import { untrack } from 'svelte';
  import { partOf } from '../../api/suites';
  import type { WordingChange, WordingPart } from '../../api/types';
  import { describe, t, workspace } from '../../app';
  import { Banner, Button, DiffView, Input, type MenuItem, showMenu, TextArea } from '../../kit';

  interface Props {
    change: WordingChange;
    /** It is to go to another prompt. */
    onmove: () => unknown;
    onremove: () => unknown;
  }

  let { change = $bindable(), onmove, onremove }: Props = $props();

  const OF_PROMPTS = ['role', 'prefix', 'dataType'];
  let part = $state.raw<WordingPart>();
  let lost = $state('');
  let showsDifference = $state(false);
  let box = $state<TextArea>();
  const isEditable = $derived(typeof (change.text ?? part?.text) === 'string');
  const isOvertaken = $derived(part && change.was && part.change.was !== change.was && part.text !== change.text);

  $effect(() => {
    void workspace.settled;
    partOf(untrack(() => $state.snapshot(change))).then(
      (found) => ([part, lost] = [found, '']),
      (error: unknown) => ([part, lost] = [undefined, describe(error)]),
    );
  });

  $effect(() => box?.focus());

  function setAttribute(name: string, value: string | undefined) {
    const entries = Object.entries({ ...change.attributes, [name]: value });
    change.attributes = Object.fromEntries(
      entries.filter((entry): entry is [string, string] => entry[1] !== undefined),
    );
  }

  function menu(): MenuItem[] {
    const written = part?.attributes ?? {};
    const names = new Set([...(typeof change.prompt === 'string' ? OF_PROMPTS : []), ...Object.keys(written)]);
    const unset = [...names].filter((name) => name !== 'name' && !(name in (change.attributes ?? {})));
    return [
      ...unset.map((name) => ({
        label: t(`修改属性 ${name}`, `Change the attribute ${name}`),
        run: () => setAttribute(name, written[name] ?? ''),
      })),
      { label: t('改用于另一个提示词…', 'Move to another prompt…'), run: onmove },
      { label: t('不改这个提示词', 'Leave this prompt alone'), danger: true, run: onremove },
    ];
  }
</script>

<div class={['change', { tall: isEditable }]}>
  <div class="row">
    <b class="grow ellipsis" title={part?.title}>{part?.title ?? change.prompt ?? change.template}</b>
    {#if isEditable && part}
      <Button
        small
        variant="ghost"
        icon={Diff}
        active={showsDifference}
        onclick={() => (showsDifference = !showsDifference)}
      >
        {t('差异', 'Changes')}
      </Button>
    {/if}
    <Button small icon={Ellipsis} title={t('更多', 'More')} onclick={(event) => showMenu(event, menu())} />
  </div>
  {#if lost}
    <Banner tone="danger">
      {lost}
      {#snippet actions()}<Button small onclick={onmove}>{t('重新选择…', 'Choose again…')}</Button>{/snippet}
    </Banner>
  {:else if isOvertaken}
    <Banner tone="warning">
      {t(
        '文件里的提示词后来改过，这个写法里没有那些修改。',
        'The file’s prompt has been edited since, and this wording lacks those edits.',
      )}
    </Banner>
  {/if}
  {#if showsDifference && part}
    <div class="difference">
      <DiffView
        before={part.text ?? ''}
        after={change.text ?? part.text ?? ''}
        beforeLabel={t('文件里', 'In the file')}
        afterLabel={t('这个写法', 'This wording')}
      />
    </div>
  {:else if isEditable}
    <TextArea
      bind:this={box}
      bind:value={() => change.text ?? part?.text ?? '', (text: string) => (change.text = text)}
      style="flex: 1"
      aria-label={t('提示词', 'Prompt')}
      data-testid="wording-text"
    />
  {:else if part && !change.attributes}
    <Button small onclick={(event) => showMenu(event, menu())}>
      {t('它没有自己的文本：修改属性…', 'It has no text of its own: change an attribute…')}
    </Button>
  {/if}
  {#each Object.entries(change.attributes ?? {}) as [name, value] (name)}
    <div class="row">
      <code>{name}</code>
      <Input
        bind:value={() => value, (next: string) => setAttribute(name, next)}
        class="grow"
        mono
        aria-label={name}
        placeholder={t('去掉这个属性', 'Without this attribute')}
      />
      <Button small icon={X} title={t('不改它', 'Leave it alone')} onclick={() => setAttribute(name, undefined)} />
    </div>
  {/each}
</div>

<style>
  .change {
    display: flex;
    flex: none;
    flex-direction: column;
    gap: 4px;
  }
  .tall {
    flex: 1 0 200px;
  }
  b,
  code {
    font-size: var(--text-sm);
  }
  .difference {
    display: flex;
    flex: 1 1 0;
    overflow: hidden;
    border: 1px solid var(--border);
    border-radius: var(--radius);
  }
</style>
