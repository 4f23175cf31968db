<script lang="ts">
  import { untrack } from 'svelte';
  import type { KeptScope, QuestionReply, RunQuestion } from '../api/types';
  import { say, t } from '../app';
  import { Checkbox, Field, Input, Select } from '../kit';
  import AnswerFields from './AnswerFields.svelte';
  import { answerWords, scopeOptions } from './answers';
  import { chat } from './chat.svelte';
  import SubmitDialog from './SubmitDialog.svelte';

  interface Props {
    question: RunQuestion;
    way: 'supply' | 'parameters' | 'live' | 'host';
    close: () => void;
  }

  const { question, way, close }: Props = $props();
  const { form, parameters } = untrack(() => question);
  let answer = $state({ text: form?.text ?? '', status: form?.status ?? null });
  const values = $state(Object.fromEntries(parameters.map((name) => [name, ''])));
  let address = $state('');
  let always = $state(false);
  let scope = $state<KeptScope>('exact');

  const supplied = (keeps: boolean): QuestionReply =>
    keeps && scope !== 'exact' ? { kind: 'keepWidely', answer, scope } : { kind: 'supply', answer, keeps };
  const replyOf = (keeps: boolean): QuestionReply =>
    ({
      supply: supplied(keeps),
      parameters: { kind: 'parameters', values, keeps } as const,
      live: { kind: 'live', always, keeps } as const,
      host: { kind: 'host', address } as const,
    })[way];

  const words = $derived(
    {
      supply: {
        title: form ? `${answerWords(form.kind).supply} · ${form.name}` : '',
        once: t('只用这一次', 'Use once'),
        keep: t('存为模拟数据', 'Keep as a stand-in'),
      },
      parameters: {
        title: t('填写参数', 'Give the parameters'),
        once: t('只用于本次对话', 'Use in this chat'),
        keep: question.isSecret ? null : t('存入 studio.toml', 'Keep in studio.toml'),
      },
      live: {
        title: t('真实调用', 'Call it live'),
        once: t('调用', 'Call'),
        keep: t('调用并存为模拟数据', 'Call, and keep as a stand-in'),
      },
      host: { title: t('服务器地址', 'The server’s address'), once: null, keep: t('保存', 'Save') },
    }[way],
  );
  const submissions = $derived([
    ...(words.once ? [{ id: 'once', label: words.once, run: () => chat.answer(replyOf(false)) }] : []),
    ...(words.keep ? [{ id: 'keep', label: words.keep, run: () => chat.answer(replyOf(true)) }] : []),
  ]);
</script>

<SubmitDialog title={words.title} {submissions} width={way === 'supply' ? 680 : 520} {close}>
  {#if way === 'supply' && form}
    {#if question.misfit}<p class="muted">{say(question.misfit.reason)}</p>{/if}
    {#if question.liveCall}<p class="mono muted">{question.liveCall}</p>{/if}
    <AnswerFields kind={form.kind} bind:answer />
    {#if !question.isStale}
      <label class="row muted">
        {t('保存后用于', 'If kept, use it for')}
        <Select options={scopeOptions(question.kind)} bind:value={scope} data-testid="kept-scope" />
      </label>
    {/if}
  {:else if way === 'parameters'}
    <p class="muted">{say(question.reason)}</p>
    {#each parameters as name (name)}
      <Field label={question.isSecret ? name : `@${name}`}>
        <Input bind:value={values[name]} type={question.isSecret ? 'password' : 'text'} data-parameter={name} />
      </Field>
    {/each}
    {#if !question.isSecret}
      <p class="muted">
        {t(
          '令牌、密码等密钥不会存入 studio.toml，只用于本次对话。',
          'A credential, such as a token, is never kept in studio.toml. It is used in this chat only.',
        )}
      </p>
    {/if}
  {:else if way === 'live' && question.kind === 'query'}
    <p>{t('这条查询会发给：', 'This query goes to:')}</p>
    <p class="mono">{question.liveCall}</p>
    {#if question.procedures.length > 0}
      <p>
        {t(
          '它会运行下面的代码。事务会回滚，但发送邮件、写文件、通过别的连接写入之类的事无法撤销：',
          'It runs the code below. The transaction is rolled back, but that cannot undo a mail, a file, or a write through another connection:',
        )}
      </p>
      <p class="mono">{question.procedures.join(', ')}</p>
      <Checkbox bind:checked={always}>{t('以后在这个工作区里总是允许', 'Always allow it in this workspace')}</Checkbox>
    {/if}
  {:else if way === 'live'}
    <p>
      {question.kind === 'command'
        ? t('这会在你的电脑上运行：', 'This will run on your computer:')
        : t('这会发给真实的服务器，可能产生真实的订单：', 'This goes to the real server, and may create real orders:')}
    </p>
    <p class="mono">{question.liveCall}</p>
    <Checkbox bind:checked={always}>{t('以后在这个工作区里总是允许', 'Always allow it in this workspace')}</Checkbox>
  {:else}
    <Field
      label={t('@EWA.HOST_BASE 的值', 'The value of @EWA.HOST_BASE')}
      hint={t(
        '它会存入 studio.toml。调用之前还会再问你。',
        'It is kept in studio.toml. You are still asked before any call.',
      )}
    >
      <Input mono bind:value={address} placeholder="https://example.com/app" data-testid="host" />
    </Field>
  {/if}
</SubmitDialog>
