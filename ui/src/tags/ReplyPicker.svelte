<script lang="ts">
  import { MessageSquareText } from 'lucide';
  import { say, t } from '../app';
  import { type MenuItem, Picker } from '../kit';
  import { reply } from './reply.svelte';

  const isChosen = (source: unknown) => JSON.stringify(source) === JSON.stringify(reply.source);
  const chosen = $derived(reply.choices.find((choice) => isChosen(choice.source)));

  const items = (): MenuItem[] => [
    ...reply.choices.map(({ label, source }) => ({
      label: say(label),
      checked: isChosen(source),
      run: () => (reply.source = source),
    })),
    'separator',
    { label: t('粘贴一段回复', 'Paste a reply'), checked: isChosen('pasted'), run: () => reply.paste('') },
  ];
</script>

<Picker
  icon={MessageSquareText}
  label={chosen ? say(chosen.label) : t('粘贴的回复', 'Pasted reply')}
  title={t('要查看的回复', 'The reply to look at')}
  data-testid="reply-picker"
  {items}
/>
