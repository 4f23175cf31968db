<script lang="ts">
  import { type ComponentProps, onDestroy } from 'svelte';
  import type { RunQuestion } from '../api/types';
  import { say, t } from '../app';
  import { Banner, Button, openDialog } from '../kit';
  import { openDatabaseDialog, openSettings, settings } from '../settings';
  import { answerWords, reuseWords } from './answers';
  import { chat } from './chat.svelte';
  import QuestionDialog from './QuestionDialog.svelte';
  import { skipping } from './skipping.svelte';

  const { question, onfocuslost }: { question: RunQuestion; onfocuslost: () => void } = $props();

  /** An answer takes away the button that had the focus. */
  const passFocus = () => document.activeElement === document.body && onfocuslost();
  onDestroy(passFocus);

  const open = (way: ComponentProps<typeof QuestionDialog>['way']) =>
    openDialog(QuestionDialog, { question, way }).then(passFocus);

  async function askModel() {
    if (!settings.activeModel) await openSettings('models', { add: true });
    if (settings.activeModel) await chat.answer({ kind: 'live', always: false, keeps: false });
  }

  async function connectDatabase() {
    await openDatabaseDialog();
    if (settings.hasDatabase) await chat.answer({ kind: 'connected' });
  }

  async function goOffline() {
    await settings.useEnvironment(null);
    await chat.answer({ kind: 'connected' });
  }
</script>

<Banner tone="warning" data-testid="question" data-question={question.kind}>
  <span class="reason" title={say(question.reason)}>{say(question.reason)}</span>
  <span class="row choices">
    {#if question.form}
      <Button small variant="primary" data-testid="supply" onclick={() => open('supply')}>
        {answerWords(question.form.kind).supply}…
      </Button>
    {:else}
      <Button small variant="primary" data-testid="supply" onclick={() => open('parameters')}>
        {t('填写参数…', 'Give values…')}
      </Button>
    {/if}
    {#if question.kind === 'model'}
      <Button small data-testid="live" onclick={askModel}>
        {settings.activeModel
          ? t(`询问 ${settings.activeModel}`, `Ask ${settings.activeModel}`)
          : t('连接模型…', 'Connect a model…')}
      </Button>
    {:else if question.kind === 'query' && !settings.hasDatabase}
      <Button small data-testid="live" onclick={connectDatabase}>{t('连接数据库…', 'Connect a database…')}</Button>
    {:else if question.kind === 'query' && question.liveCall}
      <Button small data-testid="live" onclick={() => open('live')}>
        {question.procedures.length > 0 ? t('允许…', 'Allow…') : t('查询数据库…', 'Ask the database…')}
      </Button>
      {#if question.procedures.length === 0}
        <Button
          small
          title={t(
            '不再选用这个环境，改由快照或示例数据回答',
            'Leaves this environment, so that the snapshot or the sample data answers',
          )}
          data-testid="go-offline"
          onclick={goOffline}
        >
          {t('改为离线', 'Work offline')}
        </Button>
      {/if}
    {:else if question.liveCall}
      <Button small data-testid="live" onclick={() => open(question.lacksHost ? 'host' : 'live')}>
        {t('真实调用…', 'Call it live…')}
      </Button>
    {/if}
    {#if question.misfit?.reuse}
      <Button small data-testid="reuse" onclick={() => chat.answer({ kind: 'reuse' })}>
        {reuseWords(question.misfit.reuse, question.kind)}
      </Button>
    {/if}
    {#if question.isStale}
      <Button small data-testid="keep-old" onclick={() => chat.answer({ kind: 'keepOld' })}>
        {t('沿用原来的回答', 'Keep the old answer')}
      </Button>
    {/if}
    <Button small data-testid="skip" onclick={() => chat.answer({ kind: 'skip' })}>{t('跳过', 'Skip')}</Button>
    {#if question.isForData && !skipping.isOn}
      <Button
        small
        title={t(
          '以后缺少数据时都留下空位。可以在「数据」里改回来',
          'From now on, leave a hole for missing data. Data has the switch',
        )}
        data-testid="skip-all"
        onclick={() => (skipping.isOn = true)}
      >
        {t('全部跳过', 'Skip all')}
      </Button>
    {/if}
  </span>
</Banner>

<style>
  .reason {
    display: -webkit-box;
    overflow: hidden;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 3;
    line-clamp: 3;
  }
  .choices {
    flex-wrap: wrap;
    margin: 4px 0 2px;
  }
</style>
