import js from '@eslint/js'
import hooks from 'eslint-plugin-react-hooks'
import typescript from 'typescript-eslint'

export default [
  { ignores: ['dist', 'test-results', '**/*.gen.ts'] },
  js.configs.recommended,
  ...typescript.configs.strict,
  {
    ...hooks.configs.flat.recommended,
    files: ['src/**'],
    // This rule only tells which components the React compiler would skip, and the build does not use it.
    rules: { ...hooks.configs.flat.recommended.rules, 'react-hooks/incompatible-library': 'off' },
  },
  { files: ['scripts/**'], languageOptions: { globals: Object.fromEntries(['console', 'document', 'fetch', 'performance', 'process', 'requestAnimationFrame'].map((name) => [name, 'readonly'])) } },
  {
    rules: {
      eqeqeq: ['error', 'smart'],
      'no-restricted-syntax': ['error', { selector: 'JSXAttribute[name.name="dangerouslySetInnerHTML"]', message: 'Stored text never becomes markup.' }],
    },
  },
]
