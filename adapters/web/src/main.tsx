import { RouterProvider } from '@tanstack/react-router'
import { createRoot } from 'react-dom/client'
import { router } from './router'
import './styles/index.css'

createRoot(document.getElementById('root') as HTMLElement).render(<RouterProvider router={router} />)
