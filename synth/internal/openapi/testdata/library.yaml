# Version 3.0, as people write it: one schema for requests and replies, and an envelope around the list.
openapi: 3.0.3
info:
  title: 'Library """ `${x}` */ </script> {{.Title}}'
  version: 1.0.0
servers:
  - url: https://library.example/v1
paths:
  /health:
    get:
      responses:
        200: { description: Alive }
  /api/books:
    get:
      parameters:
        - { name: page, in: query, schema: { type: integer, minimum: 1, default: 1 } }
        - { name: pageSize, in: query, schema: { type: integer, minimum: 1, maximum: 50, default: 20 } }
        - { name: search, in: query, schema: { type: string } }
        - { name: sortBy, in: query, schema: { type: string, enum: [title, -title] } }
        - { name: state, in: query, schema: { $ref: "#/components/schemas/State" } }
        - { name: years, in: query, schema: { type: array, items: { type: integer } } }
        - { name: tag, in: query, schema: { type: string } }
      responses:
        200:
          description: A page
          content:
            application/json:
              schema:
                type: object
                required: [data, meta]
                properties:
                  data: { type: array, items: { $ref: "#/components/schemas/Book" } }
                  meta:
                    properties:
                      total: { type: integer }
                      page: { type: integer }
                      pageSize: { type: integer }
                      totalPages: { type: integer }
                      hasNext: { type: boolean }
        400: &refused { $ref: "#/components/responses/Refused" }
    post:
      requestBody: &book
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/Book" } } }
      responses:
        201:
          <<: &stored
            description: The book
            content: { application/json: { schema: { $ref: "#/components/schemas/Book" } } }
          headers: { Location: { schema: { type: string } } }
        400: *refused
        409: { description: A book with this ISBN already exists }
  /api/books/{book-id}:
    parameters:
      - { name: book-id, in: path, required: true, schema: { type: string } }
    get:
      responses: { 200: *stored, 404: *refused }
    put:
      requestBody: *book
      responses: { 200: *stored, 400: *refused, 404: *refused }
    delete:
      responses: { 204: { description: Gone }, 404: *refused }
  /api/reading-lists:
    get:
      responses:
        200:
          description: All of them
          content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/List" } } } }
    post:
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/NewList" } } }
      responses:
        202: &list
          description: The list
          content: { application/json: { schema: { $ref: "#/components/schemas/List" } } }
  /api/reading-lists/{slug}:
    put:
      requestBody:
        required: true
        content:
          application/json:
            schema:
              required: [Text]
              properties: { Text: { type: string }, shared: { type: boolean } }
      responses: { 200: *list }
    delete:
      responses: { 200: *list }
components:
  responses:
    Refused:
      description: Refused
      content:
        application/json:
          schema:
            required: [error]
            properties:
              error:
                required: [code, message]
                properties: { code: { type: string }, message: { type: string }, trace: { type: string } }
  schemas:
    State: { type: string, enum: [on shelf, 'it''s "lent"', no], default: on shelf }
    Book:
      type: object
      required: [id, title, isbn, tags]
      properties:
        id: { type: string, readOnly: true }
        title: { type: string, minLength: 1, maxLength: 200 }
        isbn: { type: string, pattern: '^\d{3}-[0-9A-Z]{4,10}$' }
        year: { type: integer, format: int32, minimum: 1450 }
        price: { type: number, minimum: 0, exclusiveMinimum: true, multipleOf: 0.01 }
        state: { $ref: "#/components/schemas/State" }
        note: { type: string, nullable: true }
        tags: { type: array, minItems: 1, maxItems: 5, uniqueItems: true, items: { type: string, maxLength: 20 } }
        publisher:
          type: object
          required: [name]
          properties:
            name: { type: string }
            e-mail: { type: string, format: email }
            founded: { type: string, format: date, nullable: true }
        loans:
          type: array
          default: []
          items:
            required: [at, late]
            properties: { at: { type: string, format: date-time }, late: { type: boolean }, by: { type: string, format: uuid } }
        extras: { type: object }
        copies: { type: integer, readOnly: true, default: 1 }
        createdAt: { type: string, format: date-time, readOnly: true }
        updatedAt: { type: string, format: date-time, readOnly: true }
    NewList:
      required: [slug, Text]
      properties:
        slug: { type: string, pattern: "^[a-z]+(-[a-z]+)*$", maxLength: 30 }
        Text: { type: string }
        list: { type: array, items: { type: integer, enum: [1, 2, 3] } }
    List:
      allOf:
        - $ref: "#/components/schemas/NewList"
        - required: [shared]
          properties: { shared: { type: boolean } }
