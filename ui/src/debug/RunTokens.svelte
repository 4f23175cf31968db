<script lang="ts">
  import { layout, t } from '../app';
  import { chat } from '../chat';
  import { tokenCount, tokenTitle } from './tokens';
</script>

{#if chat.run?.tokens}
  <button
    title="{t('整个对话', 'The whole chat')}&#10;{tokenTitle(chat.run.tokens)}"
    data-testid="run-tokens"
    onclick={() => layout.show('timeline')}
  >
    {tokenCount(chat.run.tokens, ' tokens')}
  </button>
{/if}
