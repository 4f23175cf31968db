import type { ChosenDatabase, DatabaseDraft, DatabaseProbe, Encryption } from '../api/types';
import { t } from '../app';

/** One that someone else wrote into studio.toml starts as not allowed. */
export const draftOf = (saved?: ChosenDatabase | null): DatabaseDraft => ({
  url: saved?.url ?? '',
  user: '',
  password: '',
  encryption: null,
  authorityFile: '',
  isAllowed: saved?.isAllowed ?? true,
});

export const encryptionName = (encryption: Encryption) =>
  ({
    strict: t('严格加密（TDS 8），验证证书', 'Strict (TDS 8), certificate checked'),
    verified: t('加密，验证证书', 'Encrypted, certificate checked'),
    'verified-ca': t('加密，只验证签发者', 'Encrypted, only the authority checked'),
    unverified: t('加密，不验证证书', 'Encrypted, certificate not checked'),
    optional: t('能加密就加密，不验证证书', 'Encrypted if offered, not checked'),
    login: t('只加密登录', 'Only the sign-in encrypted'),
    off: t('不加密', 'Not encrypted'),
  })[encryption];

export const connectedTo = ({ version, encryption }: DatabaseProbe) =>
  `${t(`已连上 ${version}`, `Connected to ${version}`)} · ${encryptionName(encryption)}`;
