import react from '@vitejs/plugin-react'
import { defineConfig } from 'vite'

export default defineConfig(({ mode }) => ({
  // The gateway's portal is served on another port, with all its files under /portal/.
  ...(mode === 'portal' && { root: 'src/portal', base: '/portal/' }),
  plugins: [react()],
  // The content security policy allows no font or script from a data: URL.
  build: { assetsInlineLimit: 0, cssCodeSplit: false, modulePreload: { polyfill: false }, reportCompressedSize: false, ...(mode === 'portal' && { outDir: '../../dist/portal', emptyOutDir: true }) },
  server: { proxy: { '/v1': 'http://127.0.0.1:4318' } },
}))
