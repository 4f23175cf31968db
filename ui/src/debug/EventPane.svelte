<!-- The selected event: what came of it, over the request that it makes or goes into. -->
<script lang="ts">
  import { MousePointerClick } from 'lucide';
  import { t } from '../app';
  import { chat } from '../chat';
  import { EmptyState, Split } from '../kit';
  import DetailsView from './DetailsView.svelte';
  import SentPrompt from './SentPrompt.svelte';
</script>

{#if chat.runId}
  <Split id="debug.request" direction="column" initial={Math.round(innerHeight * 0.43)}>
    {#snippet first()}<DetailsView />{/snippet}
    {#snippet second()}<SentPrompt />{/snippet}
  </Split>
{:else}
  <EmptyState
    icon={MousePointerClick}
    title={t('还没有发送过消息', 'Nothing has been sent yet')}
    hint={t(
      '运行之后，这里显示所选事件的结果、检查，以及发给模型的请求。',
      'After a run, this shows the selected event’s result, its checks and the request to the model.',
    )}
  />
{/if}
