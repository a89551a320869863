export const auditReads = {}
