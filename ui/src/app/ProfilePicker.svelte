<script lang="ts">
  import { BookOpen, Server } from 'lucide';
  import { setProfile } from '../api/files';
  import Picker from '../kit/Picker.svelte';
  import { t } from './appearance.svelte';
  import { describeProfiles } from './profiles';
  import { workspace } from './workspace.svelte';

  const profile = $derived(workspace.current?.profile ?? 'reference');

  const items = () =>
    describeProfiles().map(({ id, title, summary }) => ({
      label: title,
      hint: summary,
      checked: id === profile,
      run: async () => workspace.update(await setProfile(id)),
    }));
</script>

<Picker
  icon={profile === 'reference' ? BookOpen : Server}
  label={describeProfiles().find(({ id }) => id === profile)?.title ?? profile}
  title={t('运行方式：按手册，还是按线上', 'Profile: as the manual says, or as the Java library does')}
  data-testid="profile-picker"
  {items}
/>
