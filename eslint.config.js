import js from '@eslint/js';
import globals from 'globals';

// Names from users' files must stay text, so nothing may be parsed as HTML.
const parsesHtml = ['innerHTML', 'outerHTML', 'insertAdjacentHTML'];

export default [
  { ignores: ['build*/', '.cache/'] },
  js.configs.recommended,
  {
    rules: {
      eqeqeq: ['error', 'smart'],
      'no-eval': 'error',
      'no-new-func': 'error',
      'no-var': 'error',
      'prefer-const': 'error',
    },
  },
  {
    files: ['app/**/*.js', 'reports/**/*.js'],
    languageOptions: { globals: globals.browser },
    rules: {
      'no-restricted-properties': ['error', ...parsesHtml.map((property) => ({ property, message: 'Use textContent.' }))],
    },
  },
  { files: ['reports/page/**/*.js'], languageOptions: { globals: { THREE: 'readonly' } } },
  // These run in Node, and hand functions to the browser.
  { files: ['**/*.mjs'], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
