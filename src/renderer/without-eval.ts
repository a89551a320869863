import { z } from 'zod'

// zod would probe for eval as its first schema is built, and the content security policy reports that as a violation.
z.config({ jitless: true })
