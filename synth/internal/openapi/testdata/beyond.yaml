# A resource that is built, and much around it that is not.
openapi: 3.1.0
info: { title: Shop, version: "1" }
security: [{ key: [] }]
webhooks:
  shipped: { post: { responses: { 200: { description: Seen } } } }
paths:
  /login:
    post:
      requestBody: { content: { application/json: { schema: { properties: { name: { type: string } } } } } }
      responses: { 200: { description: A token } }
  /weather/{city}:
    get:
      responses:
        200: { description: Now, content: { application/json: { schema: { properties: { city: { type: string } } } } } }
  /orders:
    get:
      parameters:
        - { name: minTotal, in: query, schema: { type: number } }
        - { name: code, in: query, description: Finds a partial match, schema: { type: string } }
        - { name: sizes, in: query, explode: false, schema: { type: array, items: { type: integer } } }
        - { name: host, in: query, required: true, schema: { type: string } }
        - { name: sort, in: query, schema: { type: string, enum: [newest, oldest] } }
        - { name: X-Tenant, in: header, schema: { type: string } }
      responses:
        200:
          description: Some
          headers: { X-Rate: { schema: { type: integer } } }
          content:
            application/json:
              schema:
                properties:
                  items: { type: array, items: { $ref: "#/components/schemas/Order" } }
                  next: { type: string }
        429: { description: Too many }
    post:
      requestBody: &order
        required: true
        content:
          application/json: { schema: { $ref: "#/components/schemas/Order" } }
          application/xml: {}
      callbacks: { paid: {} }
      responses:
        201: { description: Made, content: { application/json: { schema: { $ref: "#/components/schemas/Order" } } } }
        409: { description: Out of stock }
        400:
          description: Refused
          content: { application/json: { schema: { required: [traceId], properties: { traceId: { type: string } } } } }
    put: { requestBody: *order, responses: { 200: { description: Changed } } }
  /orders/open:
    get:
      responses:
        200: { description: Some, content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Order" } } } } }
  /orders/{id}:
    put:
      requestBody: *order
      responses: { 200: { description: Changed }, 201: { description: Made }, 422: { description: Refused } }
    patch:
      requestBody: { content: { application/json-patch+json: { schema: { type: array } } } }
      responses: { 200: { description: Changed } }
    delete:
      responses:
        200: { description: Gone, content: { application/json: { schema: { properties: { message: { type: string } } } } } }
  /orders/{id}/cancel:
    post: { responses: { 204: { description: Cancelled } } }
  /docs:
    get: { responses: { 200: { description: Some } } }
    post: { requestBody: *order, responses: { 201: { description: Made } } }
components:
  securitySchemes:
    key: { type: apiKey, in: header, name: X-Key }
  schemas:
    Order:
      type: object
      properties:
        id: { type: integer }
        code: { type: string, pattern: "^(?=.*[A-Z]).+$" }
        size: { type: integer, enum: [1, 5], multipleOf: 5 }
        host: { type: string, format: ipv4 }
        payment: { oneOf: [{ type: string }, { type: integer }] }
        total: { type: number, readOnly: true }
        pin: { type: string, writeOnly: true }
        gift-note: { type: string }
        rank: { type: integer, minimum: 5, maximum: 1 }
        day: { type: string, format: date, default: today }
        parent: { $ref: "#/components/schemas/Part" }
        prices: { type: object, additionalProperties: { type: number } }
    Part:
      properties:
        parts: { type: array, items: { $ref: "#/components/schemas/Part" } }
