import type { SecretPlace } from '../api/types';
import { t } from '../app';

export function whereItIs(place: SecretPlace) {
  return {
    keychain: t('已保存在系统钥匙串中', 'Saved in the system keychain'),
    environment: t('来自环境变量', 'Taken from the environment'),
    memory: t('系统钥匙串不可用：只保留到退出为止', 'No system keychain: kept only until you quit'),
  }[place];
}
