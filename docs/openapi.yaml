# tests/http/openapi.test.js holds this file to server/http/routes.c and to the server's replies.

openapi: 3.1.0
info:
  title: Tercet
  version: 0.1.0
  license: {name: MIT, identifier: MIT}
  description: Every route of Tercet's server. http-api.md, beside this file, says how they go together, and what each value of `x-access` means. Times are in UTC, and a missing value is null.
servers:
  - {url: http://127.0.0.1:8421}
security:
  - {token: []}
  - {cookie: []}
tags:
  - {name: Taking part, description: What the participant page calls. These use no cookies.}
  - {name: Results, description: An embedding or a ranking is refused until `task` and `condition` leave just one question.}
  - {name: Collecting, description: "Following, screening and paying participants"}
  - {name: Setting up, description: Making and changing a study}
  - name: Jobs
    description: Commands that the server runs. Unless a body's member is described, it is the command's option of that name.
  - {name: Accounts, description: "Signing in, people and the log of changes"}
  - {name: The server, description: "The dashboard, and monitoring"}
  - name: SALMON
    description: For a study with `salmon_api`. salmon-and-next.md says which study is at the root, and what differs from SALMON.

paths:
  /s/{study}:
    parameters: [{$ref: "#/components/parameters/study"}]
    get:
      tags: [Taking part]
      operationId: getPage
      summary: The participant page, as one file
      x-access: anyone
      security: []
      responses:
        "200": {description: The page, content: {text/html: {}}}
        "404": {description: "The page, which says that the link is wrong", content: {text/html: {}}}
        default: {$ref: "#/components/responses/Error"}

  /api/studies/{study}/participants:
    parameters: [{$ref: "#/components/parameters/study"}]
    post:
      tags: [Taking part]
      operationId: enrol
      summary: Enrol, or resume with a known id
      x-access: anyone
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                params:
                  type: object
                  description: The link's query parameters. The platform says which is the id.
                  additionalProperties: {type: string}
                browser:
                  type: string
                  description: Random text that this browser remembers. A resume with another, or none, counts as from another browser.
                attempt:
                  type: string
                  description: Random text that stays the same in a retry, so that a link without an id makes one participant
                pass: {type: string, description: From the route `captcha`}
                simulated: {type: boolean, description: For owners. Keeps the participant apart from real ones.}
      responses:
        "200":
          description: Done
          content:
            application/json:
              schema: {oneOf: [{$ref: "#/components/schemas/Enrolment"}, {$ref: "#/components/schemas/Obstacle"}]}
        default: {$ref: "#/components/responses/Error"}
    get:
      tags: [Collecting]
      operationId: listParticipants
      summary: A page of participants, newest first
      x-access: member
      parameters:
        - {$ref: "#/components/parameters/pool"}
        - {$ref: "#/components/parameters/offset"}
        - {$ref: "#/components/parameters/limit"}
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Roll"}}}}
        default: {$ref: "#/components/responses/Error"}

  /api/studies/{study}/captcha:
    parameters: [{$ref: "#/components/parameters/study"}]
    post:
      tags: [Taking part]
      operationId: solveCaptcha
      summary: Trade a solved CAPTCHA for a pass
      description: After an error, try a fresh widget.
      x-access: anyone
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [params, response]
              properties:
                params:
                  type: object
                  description: The link's query parameters. The platform says which is the id.
                  additionalProperties: {type: string}
                attempt: {type: string}
                response: {type: string, description: The widget's}
      responses:
        "200":
          description: Done
          content: {application/json: {schema: {type: object, required: [pass], properties: {pass: {type: string}}}}}
        default: {$ref: "#/components/responses/Error"}

  /api/consent:
    post:
      tags: [Taking part]
      operationId: consent
      summary: Agree or decline
      x-access: participant
      security: [{participant: []}]
      requestBody:
        required: true
        content: {application/json: {schema: {type: object, required: [agree], properties: {agree: {type: boolean}}}}}
      responses: {"200": {$ref: "#/components/responses/Progress"}, default: {$ref: "#/components/responses/Error"}}

  /api/answers:
    post:
      tags: [Taking part]
      operationId: answer
      summary: Store answers
      description: The first answer to a trial stands. If one in a request is wrong, none is stored.
      x-access: participant
      security: [{participant: []}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [answers]
              properties: {answers: {type: array, items: {$ref: "#/components/schemas/Answer"}, maxItems: 1000}}
      responses: {"200": {$ref: "#/components/responses/Progress"}, default: {$ref: "#/components/responses/Error"}}

  /api/exit:
    post:
      tags: [Taking part]
      operationId: leave
      summary: Leave early, if the study allows it
      x-access: participant
      security: [{participant: []}]
      requestBody: {required: true, content: {application/json: {schema: {type: object}}}}
      responses: {"200": {$ref: "#/components/responses/Progress"}, default: {$ref: "#/components/responses/Error"}}

  /media/{file}:
    parameters: [{$ref: "#/components/parameters/file"}]
    get:
      tags: [Taking part]
      operationId: getMedia
      summary: An item's file, without its name or metadata
      description: It can be cached for ever.
      x-access: anyone
      security: []
      parameters: [{name: Range, in: header, description: One range of bytes, schema: {type: string}}]
      responses:
        "200": {$ref: "#/components/responses/File"}
        "206": {$ref: "#/components/responses/File"}
        "416": {description: The range starts past the end.}
        default: {$ref: "#/components/responses/Error"}

  /api/studies:
    get:
      tags: [Results]
      operationId: listStudies
      summary: The caller's studies
      x-access: signed_in
      responses:
        "200":
          description: Done
          content:
            application/json:
              schema:
                type: object
                required: [studies]
                properties: {studies: {type: array, items: {$ref: "#/components/schemas/Study"}}}
        default: {$ref: "#/components/responses/Error"}
    post:
      tags: [Setting up]
      operationId: makeStudy
      summary: Make a draft
      x-access: signed_in
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Files"}}}}
      responses: {"200": {$ref: "#/components/responses/Job"}, default: {$ref: "#/components/responses/Error"}}

  /api/studies/{study}/status:
    parameters: [{$ref: "#/components/parameters/study"}]
    get:
      tags: [Results]
      operationId: getStatus
      summary: Counts, and the state of the live results
      x-access: member
      parameters: [{$ref: "#/components/parameters/pool"}]
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Status"}}}}
        default: {$ref: "#/components/responses/Error"}

  /api/studies/{study}/{table}:
    parameters:
      - {$ref: "#/components/parameters/study"}
      - name: table
        in: path
        required: true
        schema:
          enum: [responses.csv, participants.csv, embedding.csv, quality.csv, survey.csv, checklist.csv, category.csv, consent.csv, salmon.csv, salmon.json, next.csv, triplettools.csv, cblearn.npy, cblearn-items.csv]
    get:
      tags: [Results]
      operationId: exportTable
      summary: Download a table
      description: running.md has their columns, and salmon-and-next.md the layouts from salmon.csv on.
      x-access: member
      parameters:
        - {$ref: "#/components/parameters/pool"}
        - {$ref: "#/components/parameters/task"}
        - {$ref: "#/components/parameters/condition"}
      responses:
        "200":
          description: The file
          content:
            application/json: {schema: {type: array, items: {type: object}}}
            text/csv: {}
            application/octet-stream: {}
        default: {$ref: "#/components/responses/Error"}

  /api/studies/{study}/items:
    parameters: [{$ref: "#/components/parameters/study"}]
    get:
      tags: [Results]
      operationId: listItems
      summary: The items
      x-access: member
      responses:
        "200":
          description: Done
          content:
            application/json:
              schema:
                type: object
                required: [items]
                properties: {items: {type: array, items: {$ref: "#/components/schemas/Item"}}}
        default: {$ref: "#/components/responses/Error"}

  /api/studies/{study}/embedding:
    parameters: [{$ref: "#/components/parameters/study"}]
    get:
      tags: [Results]
      operationId: getEmbedding
      summary: The live map
      x-access: member
      parameters:
        - {$ref: "#/components/parameters/pool"}
        - {$ref: "#/components/parameters/task"}
        - {$ref: "#/components/parameters/condition"}
      responses:
        "200":
          description: Done
          content:
            application/json:
              schema:
                type: object
                required: [dims, items]
                properties:
                  dims: {type: integer}
                  items:
                    type: array
                    description: Empty until there is a fit
                    items:
                      allOf:
                        - {$ref: "#/components/schemas/Item"}
                        - type: object
                          required: [at]
                          properties: {at: {type: array, items: {type: number}}}
        default: {$ref: "#/components/responses/Error"}

  /api/studies/{study}/quality:
    parameters: [{$ref: "#/components/parameters/study"}]
    get:
      tags: [Results]
      operationId: getQuality
      summary: The live ranking, best first
      x-access: member
      parameters:
        - {$ref: "#/components/parameters/pool"}
        - {$ref: "#/components/parameters/task"}
        - {$ref: "#/components/parameters/condition"}
      responses:
        "200":
          description: Done
          content:
            application/json:
              schema:
                type: object
                required: [items]
                properties:
                  items:
                    type: array
                    items:
                      allOf:
                        - {$ref: "#/components/schemas/Item"}
                        - type: object
                          required: [shown, chosen, quality_rank, score, score_low, score_high, group]
                          properties:
                            shown: {type: integer}
                            chosen: {type: integer}
                            quality_rank: {type: [number, "null"]}
                            score: {type: [number, "null"]}
                            score_low: {type: [number, "null"]}
                            score_high: {type: [number, "null"]}
                            group: {type: [integer, "null"]}
        default: {$ref: "#/components/responses/Error"}

  /api/studies/{study}/columns:
    parameters: [{$ref: "#/components/parameters/study"}]
    get:
      tags: [Results]
      operationId: getColumns
      summary: The further columns of the study's tables of words
      x-access: member
      responses:
        "200":
          description: Done
          content:
            application/json:
              schema:
                type: object
                required: [columns]
                properties:
                  columns:
                    type: object
                    description: By column, and then by item
                    additionalProperties: {type: object, additionalProperties: {type: [string, number, "null"]}}
        default: {$ref: "#/components/responses/Error"}

  /api/studies/{study}/categories:
    parameters: [{$ref: "#/components/parameters/study"}]
    get:
      tags: [Results]
      operationId: getCategories
      summary: How people learn the categories
      description: Where this took over a quarter of a second, the last reply is sent as `provisional` while a new one is worked out.
      x-access: member
      parameters:
        - {$ref: "#/components/parameters/pool"}
        - {$ref: "#/components/parameters/task"}
        - {$ref: "#/components/parameters/condition"}
      responses:
        "200":
          description: Done
          content:
            application/json:
              schema:
                type: object
                required: [criterion, phases, rules]
                properties:
                  criterion: {type: number}
                  phases: {type: array, description: The category tasks, items: {type: object}}
                  rules:
                    type: array
                    description: For each condition and pair of labels, the tables of `tercet categories`
                    items: {type: object}
                  provisional: {type: boolean}
        default: {$ref: "#/components/responses/Error"}

  /api/studies/{study}/samplers:
    parameters: [{$ref: "#/components/parameters/study"}]
    get:
      tags: [Results]
      operationId: compareSamplers
      summary: Whether adaptive sampling helped
      description: Where this took over a quarter of a second, the last reply is sent as `provisional` while a new one is worked out.
      x-access: member
      parameters:
        - {$ref: "#/components/parameters/pool"}
        - {$ref: "#/components/parameters/task"}
        - {$ref: "#/components/parameters/condition"}
      responses:
        "200":
          description: Done
          content:
            application/json:
              schema:
                type: object
                required: [verdict, dims, adaptive, random, opening, each, needed, tests, needed_tests, adaptive_accuracy, random_accuracy, gain, low, high]
                properties:
                  verdict: {enum: [too_few, unclear, helped, hurt]}
                  dims: {type: integer}
                  adaptive: {type: integer}
                  random: {type: integer}
                  opening: {type: integer, description: Answers before the first adaptive one}
                  each: {type: integer, description: Further answers in each fit}
                  needed: {type: integer}
                  tests: {type: integer}
                  needed_tests: {type: integer}
                  adaptive_accuracy: {type: [number, "null"]}
                  random_accuracy: {type: [number, "null"]}
                  gain: {type: [number, "null"]}
                  low: {type: [number, "null"]}
                  high: {type: [number, "null"]}
                  provisional: {type: boolean}
        default: {$ref: "#/components/responses/Error"}

  /api/thumbnails/{file}:
    parameters: [{$ref: "#/components/parameters/file"}]
    get:
      tags: [Results]
      operationId: getThumbnail
      summary: A picture, as a WebP of at most 256 pixels if it is heavy or large
      x-access: signed_in
      responses: {"200": {$ref: "#/components/responses/File"}, default: {$ref: "#/components/responses/Error"}}

  /api/studies/{study}/roll:
    parameters: [{$ref: "#/components/parameters/study"}]
    get:
      tags: [Collecting]
      operationId: findParticipants
      summary: A page of participants, filtered and sorted
      description: From the summary, which lags by up to two seconds. Just after a start the reply is 409.
      x-access: member
      parameters:
        - {$ref: "#/components/parameters/pool"}
        - {$ref: "#/components/parameters/offset"}
        - {$ref: "#/components/parameters/limit"}
        - name: show
          in: query
          schema:
            enum: [all, excluded, by_hand, failed_checks, active, finished, gone, stopped, declined, turned_away, elsewhere]
        - {name: find, in: query, description: Part of an id, schema: {type: string}}
        - {name: order, in: query, schema: {enum: [newest, quickest]}}
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Roll"}}}}
        default: {$ref: "#/components/responses/Error"}

  /api/studies/{study}/participant:
    parameters: [{$ref: "#/components/parameters/study"}]
    get:
      tags: [Collecting]
      operationId: getParticipant
      summary: One participant
      x-access: member
      parameters:
        - {$ref: "#/components/parameters/pool"}
        - {name: participant, in: query, required: true, description: Their id, schema: {type: string}}
      responses:
        "200":
          description: Done
          content:
            application/json:
              schema:
                allOf:
                  - {$ref: "#/components/schemas/Attendee"}
                  - type: object
                    required: [reason_by_rule, rulings, answers]
                    properties:
                      reason_by_rule: {type: [string, "null"], description: Ignores decisions by hand}
                      rulings:
                        type: array
                        items:
                          type: object
                          required: [at, who, by_hand, reason]
                          properties:
                            at: {type: string, format: date-time}
                            who: {type: [string, "null"]}
                            by_hand: {enum: [kept, excluded, null]}
                            reason: {type: [string, "null"]}
                      answers:
                        type: array
                        description: The first 2,000
                        items:
                          type: object
                          required: [n, task, role, choice, correct, rt_ms, hidden_ms]
                          properties:
                            n: {type: integer}
                            task: {type: [string, "null"]}
                            role: {enum: [train, test, validation, check, practice]}
                            choice: {type: [string, "null"]}
                            correct: {type: [boolean, "null"]}
                            rt_ms: {type: [number, "null"]}
                            hidden_ms: {type: [number, "null"]}
        default: {$ref: "#/components/responses/Error"}

  /api/studies/{study}/rulings:
    parameters: [{$ref: "#/components/parameters/study"}]
    post:
      tags: [Collecting]
      operationId: rule
      summary: Exclude or keep somebody by hand
      x-access: owner
      parameters: [{$ref: "#/components/parameters/pool"}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [participant, by_hand]
              properties:
                participant: {type: string}
                by_hand: {enum: [kept, excluded, null], description: Null lets the rules decide again.}
                reason: {type: string, description: Needed but for null; up to 500 characters}
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Participant"}}}}
        default: {$ref: "#/components/responses/Error"}

  /api/studies/{study}/progress:
    parameters: [{$ref: "#/components/parameters/study"}]
    get:
      tags: [Collecting]
      operationId: getProgress
      summary: Counts of participants
      description: From the summary, which lags by up to two seconds. Just after a start the reply is 409.
      x-access: member
      parameters: [{$ref: "#/components/parameters/pool"}]
      responses:
        "200":
          description: Done
          content:
            application/json:
              schema:
                type: object
                required: [presence, grounds, kept_by_hand, conditions, departures, reached, median_duration_ms, mean_times, failed_checks, questions]
                properties:
                  presence:
                    type: object
                    required: [active, finished, gone, stopped, declined, turned_away, elsewhere]
                    properties:
                      active: {type: integer}
                      finished: {type: integer}
                      gone: {type: integer}
                      stopped: {type: integer}
                      declined: {type: integer}
                      turned_away: {type: integer}
                      elsewhere: {type: integer}
                  grounds:
                    description: Of exclusion
                    type: object
                    required: [kept, by_hand, by_file, screened_out, failed_checks, too_fast]
                    properties:
                      kept: {type: integer}
                      by_hand: {type: integer}
                      by_file: {type: integer}
                      screened_out: {type: integer}
                      failed_checks: {type: integer}
                      too_fast: {type: integer}
                  kept_by_hand: {type: integer}
                  conditions:
                    type: array
                    items:
                      type: object
                      required: [condition, started, finished, kept]
                      properties:
                        condition: {type: string}
                        started: {type: integer}
                        finished: {type: integer}
                        kept: {type: integer}
                  departures: {type: array, description: Where people left, items: {type: object}}
                  reached: {type: array, description: How many got to each fiftieth of the visit, items: {type: integer}}
                  median_duration_ms: {type: [number, "null"]}
                  mean_times: {$ref: "#/components/schemas/Histogram"}
                  failed_checks: {type: array, description: "How many failed 0, 1, ...", items: {type: integer}}
                  questions:
                    type: array
                    items:
                      type: object
                      required: [number, task, type, condition, times]
                      properties:
                        number: {type: integer}
                        task: {type: string}
                        type: {type: string}
                        condition: {type: string}
                        times: {$ref: "#/components/schemas/Histogram"}
        default: {$ref: "#/components/responses/Error"}

  /api/studies/{study}/coverage:
    parameters: [{$ref: "#/components/parameters/study"}]
    get:
      tags: [Collecting]
      operationId: getCoverage
      summary: The kept training and test answers that each item is in
      description: From the summary, which lags by up to two seconds. Just after a start the reply is 409.
      x-access: member
      parameters:
        - {$ref: "#/components/parameters/pool"}
        - {name: question, in: query, description: Its `number` in `progress`, schema: {type: integer}}
      responses:
        "200":
          description: Done
          content:
            application/json:
              schema:
                type: object
                required: [items]
                properties:
                  items:
                    type: array
                    items:
                      type: object
                      required: [item, shown]
                      properties: {item: {type: string}, shown: {type: integer}}
        default: {$ref: "#/components/responses/Error"}

  /api/studies/{study}/screening:
    parameters: [{$ref: "#/components/parameters/study"}]
    get:
      tags: [Collecting]
      operationId: tryThresholds
      summary: What other thresholds would do, and whom they change
      description: From the summary, which lags by up to two seconds. Just after a start the reply is 409.
      x-access: member
      parameters:
        - {$ref: "#/components/parameters/pool"}
        - {$ref: "#/components/parameters/offset"}
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/min_mean_rt_ms"}
        - {$ref: "#/components/parameters/max_failed_checks"}
      responses:
        "200":
          description: Done
          content:
            application/json:
              schema:
                allOf:
                  - {$ref: "#/components/schemas/Roll"}
                  - type: object
                    required: [excluded, dropped, restored]
                    properties: {excluded: {type: integer}, dropped: {type: integer}, restored: {type: integer}}
        default: {$ref: "#/components/responses/Error"}
    put:
      tags: [Collecting]
      operationId: setThresholds
      summary: Set the thresholds of a study of imports alone
      description: Any other study has them in its study file, and gives 409.
      x-access: owner
      parameters: [{$ref: "#/components/parameters/min_mean_rt_ms"}, {$ref: "#/components/parameters/max_failed_checks"}]
      responses:
        "200":
          description: Done
          content:
            application/json:
              schema:
                type: object
                required: [min_mean_rt_ms, max_failed_checks]
                properties: {min_mean_rt_ms: {type: number}, max_failed_checks: {type: integer}}
        default: {$ref: "#/components/responses/Error"}

  /api/studies/{study}/broken:
    parameters: [{$ref: "#/components/parameters/study"}]
    get:
      tags: [Collecting]
      operationId: listBroken
      summary: The items of real and preview trials that would not load
      x-access: member
      responses:
        "200":
          description: Done
          content:
            application/json:
              schema:
                type: object
                required: [items]
                properties:
                  items:
                    type: array
                    items:
                      type: object
                      required: [item, reports, loaded]
                      properties:
                        item: {type: string}
                        reports: {type: integer, description: Its trials that failed}
                        loaded: {type: integer, description: Those that did not}
        default: {$ref: "#/components/responses/Error"}

  /api/studies/{study}/links:
    parameters: [{$ref: "#/components/parameters/study"}]
    get:
      tags: [Collecting]
      operationId: makeLinks
      summary: Single-use links, for the platform `lab`
      x-access: owner
      parameters:
        - {name: first, in: query, schema: {type: integer, default: 1}}
        - {name: count, in: query, schema: {type: integer, default: 20}}
      responses:
        "200":
          description: Done
          content:
            application/json:
              schema:
                type: object
                required: [links]
                properties:
                  links:
                    type: array
                    items:
                      type: object
                      required: [participant, link]
                      properties: {participant: {type: string}, link: {type: string}}
        default: {$ref: "#/components/responses/Error"}

  /api/studies/{study}/payment:
    parameters: [{$ref: "#/components/parameters/study"}]
    post:
      tags: [Collecting]
      operationId: checkPayment
      summary: Set a platform's list against who finished
      description: paying.md explains it. Nothing is stored, and `tercet pay --json` prints the same.
      x-access: member
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [list]
              properties:
                list: {type: string, description: The text of the platform's list}
                bonus: {type: string, description: "An amount, or a column's name"}
                wrong_codes: {type: boolean}
      responses:
        "200":
          description: Done
          content:
            application/json:
              schema:
                type: object
                required: [columns, repeated, groups, people, files]
                properties:
                  columns:
                    type: object
                    required: [id, code]
                    properties: {id: {type: [string, "null"]}, code: {type: [string, "null"]}}
                  repeated: {type: integer, description: People with more than one row}
                  groups:
                    type: array
                    items:
                      type: object
                      required: [verdict, title, count]
                      properties:
                        verdict: {enum: [wrong_code, not_submitted, unlisted, unfinished, never_arrived, finished]}
                        title: {type: string}
                        count: {type: integer}
                  people:
                    type: array
                    description: In the order of the verdicts
                    items:
                      type: object
                      required: [participant, verdict, listed, approve, bonus, notes]
                      properties:
                        participant: {type: string}
                        verdict: {enum: [wrong_code, not_submitted, unlisted, unfinished, never_arrived, finished]}
                        listed: {type: integer, description: Their rows}
                        approve: {type: boolean}
                        bonus: {type: [string, "null"]}
                        notes: {type: array, items: {type: string}}
                        status: {type: [string, "null"]}
                        answered: {type: [integer, "null"]}
                        total: {type: [integer, "null"]}
                  files:
                    type: object
                    required: [approve]
                    properties:
                      approve: {$ref: "#/components/schemas/PayList"}
                      bonus: {oneOf: [{$ref: "#/components/schemas/PayList"}, {type: "null"}]}
        default: {$ref: "#/components/responses/Error"}

  /api/studies/{study}/erasure:
    parameters: [{$ref: "#/components/parameters/study"}]
    post:
      tags: [Collecting]
      operationId: erase
      summary: Erase a participant for good
      x-access: owner
      requestBody:
        required: true
        content:
          application/json: {schema: {type: object, required: [participant], properties: {participant: {type: string}}}}
      responses:
        "200":
          description: What went with them
          content:
            application/json:
              schema:
                type: object
                required: [answers, jobs]
                properties: {answers: {type: integer}, jobs: {type: integer}}
        default: {$ref: "#/components/responses/Error"}

  /api/studies/{study}/closing:
    parameters: [{$ref: "#/components/parameters/study"}]
    delete:
      tags: [Collecting]
      operationId: reopen
      summary: Reopen a study that its stopping rule closed
      x-access: owner
      responses:
        "200":
          description: Done
          content:
            application/json:
              schema:
                type: object
                required: [stopping]
                properties: {stopping: {oneOf: [{$ref: "#/components/schemas/Stopping"}, {type: "null"}]}}
        default: {$ref: "#/components/responses/Error"}

  /api/templates:
    get:
      tags: [Setting up]
      operationId: listTemplates
      summary: Study files to start from
      x-access: signed_in
      responses:
        "200":
          description: Done
          content:
            application/json:
              schema:
                type: object
                required: [templates]
                properties: {templates: {type: object, description: By name, additionalProperties: {type: string}}}
        default: {$ref: "#/components/responses/Error"}

  /api/studies/{study}/files:
    parameters: [{$ref: "#/components/parameters/study"}]
    post:
      tags: [Setting up]
      operationId: changeFiles
      summary: Change a study's files, and check its items
      description: The job's result has `study`, `items`, `notes` and `findings`.
      x-access: owner
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf:
                - {$ref: "#/components/schemas/Files"}
                - type: object
                  properties: {tag: {type: string}, add: {type: boolean, description: Keep the earlier items too}}
      responses: {"200": {$ref: "#/components/responses/Job"}, default: {$ref: "#/components/responses/Error"}}

  /api/studies/{study}/setup:
    parameters: [{$ref: "#/components/parameters/study"}]
    get:
      tags: [Setting up]
      operationId: getSetup
      summary: The study file and its items
      x-access: member
      responses:
        "200":
          description: Done
          content:
            application/json:
              schema:
                type: object
                required: [source, tag, edited, items, findings]
                properties:
                  source: {type: [string, "null"], description: Null for a read-only member}
                  tag: {type: string}
                  edited: {type: boolean, description: In the dashboard}
                  items:
                    type: array
                    items:
                      type: object
                      required: [item, url, withdrawn]
                      properties: {item: {type: string}, url: {type: [string, "null"]}, withdrawn: {type: boolean}}
                  findings:
                    type: [array, "null"]
                    description: Null before a check
                    items:
                      type: object
                      required: [kind, source, item, message]
                      properties:
                        kind: {type: string}
                        source: {type: string}
                        item: {type: string}
                        message: {type: string}
        default: {$ref: "#/components/responses/Error"}

  /api/studies/{study}/source/check:
    parameters: [{$ref: "#/components/parameters/study"}]
    post:
      tags: [Setting up]
      operationId: checkSource
      summary: Find the mistakes in a study file, and store nothing
      description: "A mistake is reported as `study.yaml: line N: ...`."
      x-access: owner
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Source"}}}}
      responses: {"200": {$ref: "#/components/responses/Draft"}, default: {$ref: "#/components/responses/Error"}}

  /api/studies/{study}/source:
    parameters: [{$ref: "#/components/parameters/study"}]
    put:
      tags: [Setting up]
      operationId: putSource
      summary: Apply a study file
      x-access: owner
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Source"}}}}
      responses: {"200": {$ref: "#/components/responses/Draft"}, default: {$ref: "#/components/responses/Error"}}

  /api/studies/{study}/copies:
    parameters: [{$ref: "#/components/parameters/study"}]
    post:
      tags: [Setting up]
      operationId: copyStudy
      summary: Make a draft with this study's items
      x-access: owner
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [source]
              properties: {source: {type: string, description: A study file with the new name}}
      responses: {"200": {$ref: "#/components/responses/Draft"}, default: {$ref: "#/components/responses/Error"}}

  /api/studies/{study}/withdrawn:
    parameters: [{$ref: "#/components/parameters/study"}]
    post:
      tags: [Setting up]
      operationId: withdraw
      summary: Withdraw items, or bring them back
      x-access: owner
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [items]
              properties:
                items: {type: object, description: By name; true withdraws, additionalProperties: {type: boolean}}
      responses: {"200": {$ref: "#/components/responses/Draft"}, default: {$ref: "#/components/responses/Error"}}

  /api/studies/{study}/rehearsal:
    parameters: [{$ref: "#/components/parameters/study"}]
    post:
      tags: [Setting up]
      operationId: rehearse
      summary: Run `tercet simulate`
      x-access: owner
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties: {participants: {type: integer}, dims: {type: integer}, seed: {type: integer}}
      responses: {"200": {$ref: "#/components/responses/Job"}, default: {$ref: "#/components/responses/Error"}}

  /api/studies/{study}/simulated:
    parameters: [{$ref: "#/components/parameters/study"}]
    delete:
      tags: [Setting up]
      operationId: clearRehearsal
      summary: Remove the rehearsal
      x-access: owner
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Removed"}}}}
        default: {$ref: "#/components/responses/Error"}

  /api/studies/{study}/state:
    parameters: [{$ref: "#/components/parameters/study"}]
    put:
      tags: [Setting up]
      operationId: setState
      summary: Open, pause, close or archive the study
      x-access: owner
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [state]
              properties: {state: {$ref: "#/components/schemas/State"}}
      responses:
        "200":
          description: Done
          content:
            application/json:
              schema:
                type: object
                required: [state]
                properties: {state: {$ref: "#/components/schemas/State"}}
        default: {$ref: "#/components/responses/Error"}

  /api/uploads:
    post:
      tags: [Jobs]
      operationId: upload
      summary: Send one file, of up to 900 MB
      description: It needs a Content-Length.
      x-access: signed_in
      requestBody: {required: true, content: {application/octet-stream: {}}}
      responses:
        "200":
          description: Done
          content:
            application/json:
              schema:
                type: object
                required: [upload]
                properties:
                  upload: {type: string, description: "An id, which one of the caller's jobs can use within a day"}
        default: {$ref: "#/components/responses/Error"}

  /api/imports:
    post:
      tags: [Jobs]
      operationId: importAnswers
      summary: Run `tercet import`
      x-access: signed_in
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [uploads]
              properties:
                uploads: {type: array, items: {type: string}}
                study: {type: string, description: A name}
                columns: {type: string}
                encoding: {type: string}
                task: {type: string}
                same_people: {type: boolean}
                id_prefix: {type: string}
                min_mean_rt_ms: {type: number}
      responses: {"200": {$ref: "#/components/responses/Job"}, default: {$ref: "#/components/responses/Error"}}

  /api/studies/{study}/bundle:
    parameters: [{$ref: "#/components/parameters/study"}]
    post:
      tags: [Jobs]
      operationId: makeBundle
      summary: Run `tercet export` for an anonymised ZIP
      x-access: member
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties: {with_stimuli: {type: boolean}, with_free_text: {type: boolean}, simulated: {type: boolean}}
      responses: {"200": {$ref: "#/components/responses/Job"}, default: {$ref: "#/components/responses/Error"}}

  /api/studies/{study}/report:
    parameters: [{$ref: "#/components/parameters/study"}]
    post:
      tags: [Jobs]
      operationId: makeReport
      summary: Run `tercet report`
      x-access: member
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                analyses: {type: string}
                no_pictures: {type: boolean}
                with_reasons: {type: boolean}
                simulated: {type: boolean}
      responses: {"200": {$ref: "#/components/responses/Job"}, default: {$ref: "#/components/responses/Error"}}

  /api/studies/{study}/plan:
    parameters: [{$ref: "#/components/parameters/study"}]
    post:
      tags: [Jobs]
      operationId: plan
      summary: Run `tercet plan`
      x-access: member
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                task: {type: string}
                target: {type: number}
                dims: {type: integer}
                ceiling: {type: number}
                items: {type: integer}
                trials: {type: integer}
                pay: {type: number}
                hourly: {type: number}
                seconds: {type: number}
                fee: {type: number}
                exclusions: {type: number}
                seed: {type: integer}
      responses: {"200": {$ref: "#/components/responses/Job"}, default: {$ref: "#/components/responses/Error"}}

  /api/studies/{study}/analyses:
    parameters: [{$ref: "#/components/parameters/study"}]
    post:
      tags: [Jobs]
      operationId: analyse
      summary: Run `tercet analyse`, and keep the result
      x-access: owner
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [command]
              properties:
                command:
                  type: array
                  description: A command that analyses judgments, with its arguments
                  items: {type: string}
                title: {type: [string, "null"]}
                files:
                  type: object
                  description: By the name that the command uses, an upload or an earlier analysis's JOB/NAME
                  additionalProperties: {type: string}
                task: {type: [string, "null"]}
                condition: {type: [string, "null"]}
                simulated: {type: boolean}
                aside: {type: boolean, description: Keeps it out of the report and the dashboard's list}
      responses: {"200": {$ref: "#/components/responses/Job"}, default: {$ref: "#/components/responses/Error"}}
    get:
      tags: [Jobs]
      operationId: listAnalyses
      summary: The analyses, newest first, without their results
      x-access: member
      responses:
        "200":
          description: Done
          content:
            application/json:
              schema:
                type: object
                required: [analyses, fit]
                properties:
                  analyses:
                    type: array
                    items:
                      allOf:
                        - type: object
                          required: [id, command, state, stale, new_answers]
                          properties:
                            id: {type: string}
                            command: {type: string}
                            state: {enum: [queued, running, done, failed, cancelled]}
                            stale:
                              type: boolean
                              description: It is `from_answers`, and the answers or the screening have changed.
                            new_answers: {type: integer}
                        - {$ref: "#/components/schemas/Analysis"}
                  fit:
                    description: The study's settings
                    type: [object, "null"]
                    required: [dims, model]
                    properties: {dims: {type: [integer, string]}, model: {type: string}}
        default: {$ref: "#/components/responses/Error"}

  /api/networks:
    get:
      tags: [Jobs]
      operationId: listNetworks
      summary: Each kind of network's default weights
      x-access: signed_in
      responses:
        "200":
          description: Done
          content:
            application/json:
              schema:
                type: object
                required: [networks, offline]
                properties:
                  networks:
                    type: array
                    items:
                      type: object
                      required: [kind, model, megabytes, here]
                      properties:
                        kind: {type: string}
                        model: {type: string}
                        megabytes: {type: integer}
                        here: {type: boolean, description: It needs no download.}
                  offline: {type: boolean, description: Downloads are turned off.}
        default: {$ref: "#/components/responses/Error"}

  /api/jobs/{job}:
    parameters: [{$ref: "#/components/parameters/job"}]
    get:
      tags: [Jobs]
      operationId: getJob
      summary: Follow a job
      x-access: job_member
      responses: {"200": {$ref: "#/components/responses/Job"}, default: {$ref: "#/components/responses/Error"}}
    delete:
      tags: [Jobs]
      operationId: cancelJob
      summary: Cancel a job
      x-access: job_owner
      responses: {"200": {$ref: "#/components/responses/Job"}, default: {$ref: "#/components/responses/Error"}}

  /api/jobs/{job}/file:
    parameters: [{$ref: "#/components/parameters/job"}]
    get:
      tags: [Jobs]
      operationId: getProduct
      summary: The report, the bundle, or a plan's curves
      x-access: job_member
      responses: {"200": {$ref: "#/components/responses/File"}, default: {$ref: "#/components/responses/Error"}}

  /api/jobs/{job}/files/{name}:
    parameters:
      - {$ref: "#/components/parameters/job"}
      - name: name
        in: path
        required: true
        description: As in the job's `files`; it can hold slashes.
        schema: {type: string}
    get:
      tags: [Jobs]
      operationId: getJobFile
      summary: One of an analysis's files
      x-access: job_member
      responses: {"200": {$ref: "#/components/responses/File"}, default: {$ref: "#/components/responses/Error"}}

  /api/jobs/{job}/files:
    parameters: [{$ref: "#/components/parameters/job"}]
    delete:
      tags: [Jobs]
      operationId: removeJob
      summary: Remove a job that has ended, with its results
      x-access: job_owner
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Removed"}}}}
        default: {$ref: "#/components/responses/Error"}

  /api/session:
    get:
      tags: [Accounts]
      operationId: getSession
      summary: Who is signed in
      x-access: anyone
      security: []
      responses:
        "200":
          description: Done
          content:
            application/json:
              schema:
                type: object
                required: [signed_in, name, administrator, password_set, administered]
                properties:
                  signed_in: {type: boolean}
                  name: {type: [string, "null"]}
                  administrator: {type: boolean}
                  password_set: {type: boolean, description: Anybody has a password.}
                  administered: {type: boolean, description: An administrator has one.}
        default: {$ref: "#/components/responses/Error"}
    post:
      tags: [Accounts]
      operationId: signIn
      summary: Sign in, with a cookie
      x-access: anyone
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [name, password]
              properties: {name: {type: string}, password: {type: string}}
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/SignedIn"}}}}
        default: {$ref: "#/components/responses/Error"}
    delete:
      tags: [Accounts]
      operationId: signOut
      summary: Sign out
      x-access: anyone
      security: []
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/SignedIn"}}}}
        default: {$ref: "#/components/responses/Error"}

  /api/password:
    post:
      tags: [Accounts]
      operationId: setPassword
      summary: Choose a password by a link, and sign in
      x-access: anyone
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              oneOf:
                - type: object
                  required: [setup, password]
                  properties:
                    setup: {type: string, description: The secret in the printed link `/admin#setup=SECRET`}
                    name: {type: string}
                    password: {type: string}
                - type: object
                  required: [link, password]
                  properties:
                    link: {type: string, description: The secret in `/admin#join=SECRET`}
                    password: {type: string}
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/SignedIn"}}}}
        default: {$ref: "#/components/responses/Error"}

  /api/invitation:
    post:
      tags: [Accounts]
      operationId: getInvitation
      summary: Whom a link is for
      x-access: anyone
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [link]
              properties: {link: {type: string, description: Its secret}}
      responses:
        "200":
          description: Done
          content:
            application/json:
              schema:
                type: object
                required: [name, accepted]
                properties: {name: {type: string}, accepted: {type: boolean}}
        default: {$ref: "#/components/responses/Error"}

  /api/account/password:
    post:
      tags: [Accounts]
      operationId: changePassword
      summary: Change one's own password
      x-access: signed_in
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [current, password]
              properties: {current: {type: string}, password: {type: string}}
      responses:
        "200":
          description: Done
          content: {application/json: {schema: {type: object, required: [changed], properties: {changed: {type: boolean}}}}}
        default: {$ref: "#/components/responses/Error"}

  /api/account/tokens:
    get:
      tags: [Accounts]
      operationId: listTokens
      summary: One's own API tokens
      x-access: signed_in
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Tokens"}}}}
        default: {$ref: "#/components/responses/Error"}
    post:
      tags: [Accounts]
      operationId: makeToken
      summary: Make an API token, which takes the cookie and not another token
      x-access: signed_in
      requestBody:
        required: true
        content: {application/json: {schema: {type: object, required: [label], properties: {label: {type: string}}}}}
      responses:
        "200":
          description: Done
          content:
            application/json:
              schema:
                type: object
                required: [id, token]
                properties: {id: {type: integer}, token: {type: string}}
        default: {$ref: "#/components/responses/Error"}

  /api/account/tokens/{token}:
    parameters: [{name: token, in: path, required: true, description: Its id, schema: {type: integer}}]
    delete:
      tags: [Accounts]
      operationId: revokeToken
      summary: Revoke an API token
      x-access: signed_in
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Tokens"}}}}
        default: {$ref: "#/components/responses/Error"}

  /api/people:
    get:
      tags: [Accounts]
      operationId: listPeople
      summary: Everybody with an account
      x-access: admin
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/People"}}}}
        default: {$ref: "#/components/responses/Error"}
    post:
      tags: [Accounts]
      operationId: invite
      summary: Invite somebody
      x-access: admin
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [name]
              properties: {name: {type: string}, administrator: {type: boolean}}
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Link"}}}}
        default: {$ref: "#/components/responses/Error"}

  /api/people/{person}:
    parameters: [{$ref: "#/components/parameters/person"}]
    post:
      tags: [Accounts]
      operationId: promote
      summary: Promote or demote somebody
      x-access: admin
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [administrator]
              properties: {administrator: {type: boolean}}
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/People"}}}}
        default: {$ref: "#/components/responses/Error"}
    delete:
      tags: [Accounts]
      operationId: removePerson
      summary: Remove somebody
      x-access: admin
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/People"}}}}
        default: {$ref: "#/components/responses/Error"}

  /api/people/{person}/link:
    parameters: [{$ref: "#/components/parameters/person"}]
    post:
      tags: [Accounts]
      operationId: renewLink
      summary: A new link, for an invitation or a reset
      x-access: admin
      requestBody: {required: true, content: {application/json: {schema: {type: object}}}}
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Link"}}}}
        default: {$ref: "#/components/responses/Error"}

  /api/studies/{study}/members:
    parameters: [{$ref: "#/components/parameters/study"}]
    get:
      tags: [Accounts]
      operationId: listMembers
      summary: The study's members
      x-access: member
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Members"}}}}
        default: {$ref: "#/components/responses/Error"}
    post:
      tags: [Accounts]
      operationId: setMember
      summary: Give somebody a role in the study
      x-access: owner
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [name, role]
              properties: {name: {type: string}, role: {enum: [owner, reader, none]}}
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Members"}}}}
        default: {$ref: "#/components/responses/Error"}

  /api/studies/{study}/changes:
    parameters: [{$ref: "#/components/parameters/study"}]
    get:
      tags: [Accounts]
      operationId: listStudyChanges
      summary: The study's log
      x-access: member
      parameters: [{$ref: "#/components/parameters/before"}]
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Changes"}}}}
        default: {$ref: "#/components/responses/Error"}

  /api/changes:
    get:
      tags: [Accounts]
      operationId: listChanges
      summary: The whole server's log
      x-access: admin
      parameters: [{$ref: "#/components/parameters/before"}]
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Changes"}}}}
        default: {$ref: "#/components/responses/Error"}

  /:
    get:
      tags: [The server]
      operationId: getHome
      summary: Leads to the dashboard
      x-access: anyone
      security: []
      responses: {"302": {description: To `admin`}, default: {$ref: "#/components/responses/Error"}}

  /admin:
    get:
      tags: [The server]
      operationId: getDashboard
      summary: The dashboard, or its form for signing in
      x-access: anyone
      security: []
      responses: {"200": {description: The page, content: {text/html: {}}}, default: {$ref: "#/components/responses/Error"}}

  /assets/{path}:
    parameters: [{name: path, in: path, required: true, description: It can hold slashes., schema: {type: string}}]
    get:
      tags: [The server]
      operationId: getAsset
      summary: The dashboard's scripts and styles
      x-access: anyone
      security: []
      responses: {"200": {$ref: "#/components/responses/File"}, default: {$ref: "#/components/responses/Error"}}

  /healthz:
    get:
      tags: [The server]
      operationId: getHealth
      summary: 200 while answers can be stored, and otherwise 503
      x-access: anyone
      security: []
      responses:
        "200":
          description: Done
          content: {application/json: {schema: {type: object, required: [ok], properties: {ok: {type: boolean}}}}}
        default: {$ref: "#/components/responses/Error"}

  /metrics:
    get:
      tags: [The server]
      operationId: getMetrics
      summary: Metrics for Prometheus; see operations.md
      x-access: signed_in
      responses:
        "200": {description: The metrics, content: {text/plain: {}}}
        default: {$ref: "#/components/responses/Error"}

  /salmon/{study}/query:
    parameters: [{$ref: "#/components/parameters/study"}]
    get:
      tags: [SALMON]
      operationId: salmonQuery
      summary: A question
      x-access: anyone
      security: []
      parameters:
        - {name: sampler, in: query, schema: {type: string}}
        - {name: puid, in: query, description: An adaptive question is new to this person., schema: {type: string}}
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/SalmonQuery"}}}}
        default: {$ref: "#/components/responses/Error"}

  /salmon/{study}/answer:
    parameters: [{$ref: "#/components/parameters/study"}]
    post:
      tags: [SALMON]
      operationId: salmonAnswer
      summary: Store an answer
      x-access: anyone
      security: []
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/SalmonAnswer"}}}}
      responses:
        "200":
          description: Done
          content: {application/json: {schema: {type: object, required: [success], properties: {success: {type: boolean}}}}}
        "422":
          description: Refused
          content:
            application/json:
              schema:
                type: object
                required: [error, detail]
                properties: {error: {type: string}, detail: {type: string}}
        default: {$ref: "#/components/responses/Error"}

  /salmon/{study}/config:
    parameters: [{$ref: "#/components/parameters/study"}]
    get:
      tags: [SALMON]
      operationId: salmonConfig
      summary: The study, laid out as SALMON's file
      x-access: anyone
      security: []
      responses:
        "200":
          description: Done
          content:
            application/json:
              schema:
                type: object
                required: [html, sampling, samplers, targets]
                properties:
                  html: {type: object}
                  sampling: {type: object}
                  samplers: {type: object}
                  targets: {type: array, items: {type: string}}
        default: {$ref: "#/components/responses/Error"}

  /salmon/{study}/meta:
    parameters: [{$ref: "#/components/parameters/study"}]
    get:
      tags: [SALMON]
      operationId: salmonMeta
      summary: Counts
      x-access: member
      security: [{token: []}, {cookie: []}, {basic: []}]
      responses:
        "200":
          description: Done
          content:
            application/json:
              schema:
                type: object
                required: [responses, participants]
                properties:
                  responses: {type: integer}
                  participants: {type: integer}
        default: {$ref: "#/components/responses/Error"}

  /salmon/{study}/responses:
    parameters: [{$ref: "#/components/parameters/study"}]
    get:
      tags: [SALMON]
      operationId: salmonResponses
      summary: The answers, in SALMON's layout
      x-access: member
      security: [{token: []}, {cookie: []}, {basic: []}]
      parameters: [{name: json, in: query, description: 0 gives CSV, schema: {type: string}}]
      responses:
        "200": {description: Done, content: {application/json: {schema: {type: array, items: {type: object}}}, text/csv: {}}}
        default: {$ref: "#/components/responses/Error"}

  /salmon/{study}/embeddings:
    parameters: [{$ref: "#/components/parameters/study"}]
    get:
      tags: [SALMON]
      operationId: salmonEmbeddings
      summary: The live map, in SALMON's layout
      x-access: member
      security: [{token: []}, {cookie: []}, {basic: []}]
      responses: {"200": {description: Done, content: {text/csv: {}}}, default: {$ref: "#/components/responses/Error"}}

  /query:
    get:
      tags: [SALMON]
      operationId: salmonQueryAtRoot
      summary: A question
      x-access: anyone
      security: []
      parameters:
        - {name: sampler, in: query, schema: {type: string}}
        - {name: puid, in: query, description: An adaptive question is new to this person., schema: {type: string}}
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/SalmonQuery"}}}}
        default: {$ref: "#/components/responses/Error"}

  /answer:
    post:
      tags: [SALMON]
      operationId: salmonAnswerAtRoot
      summary: Store an answer
      x-access: anyone
      security: []
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/SalmonAnswer"}}}}
      responses:
        "200":
          description: Done
          content: {application/json: {schema: {type: object, required: [success], properties: {success: {type: boolean}}}}}
        "422":
          description: Refused
          content:
            application/json:
              schema:
                type: object
                required: [error, detail]
                properties: {error: {type: string}, detail: {type: string}}
        default: {$ref: "#/components/responses/Error"}

  /config:
    get:
      tags: [SALMON]
      operationId: salmonConfigAtRoot
      summary: The study, laid out as SALMON's file
      x-access: anyone
      security: []
      responses:
        "200":
          description: Done
          content:
            application/json:
              schema:
                type: object
                required: [html, sampling, samplers, targets]
                properties:
                  html: {type: object}
                  sampling: {type: object}
                  samplers: {type: object}
                  targets: {type: array, items: {type: string}}
        default: {$ref: "#/components/responses/Error"}

  /meta:
    get:
      tags: [SALMON]
      operationId: salmonMetaAtRoot
      summary: Counts
      x-access: member
      security: [{token: []}, {cookie: []}, {basic: []}]
      responses:
        "200":
          description: Done
          content:
            application/json:
              schema:
                type: object
                required: [responses, participants]
                properties:
                  responses: {type: integer}
                  participants: {type: integer}
        default: {$ref: "#/components/responses/Error"}

  /responses:
    get:
      tags: [SALMON]
      operationId: salmonResponsesAtRoot
      summary: The answers, in SALMON's layout
      x-access: member
      security: [{token: []}, {cookie: []}, {basic: []}]
      parameters: [{name: json, in: query, description: 0 gives CSV, schema: {type: string}}]
      responses:
        "200": {description: Done, content: {application/json: {schema: {type: array, items: {type: object}}}, text/csv: {}}}
        default: {$ref: "#/components/responses/Error"}

  /embeddings:
    get:
      tags: [SALMON]
      operationId: salmonEmbeddingsAtRoot
      summary: The live map, in SALMON's layout
      x-access: member
      security: [{token: []}, {cookie: []}, {basic: []}]
      responses: {"200": {description: Done, content: {text/csv: {}}}, default: {$ref: "#/components/responses/Error"}}

components:
  securitySchemes:
    token: {type: http, scheme: bearer, description: "An API token, or the value of TERCET_ADMIN_TOKEN"}
    cookie: {type: apiKey, in: cookie, name: tercet_session}
    participant: {type: http, scheme: bearer, description: The `token` from enrolling}
    basic: {type: http, scheme: basic, description: "A member's name and password, or any name and a token"}
  parameters:
    study: {name: study, in: path, required: true, description: Its name, schema: {type: string}}
    job: {name: job, in: path, required: true, schema: {type: string}}
    person: {name: person, in: path, required: true, schema: {type: integer}}
    file: {name: file, in: path, required: true, description: The last part of an item's `url`, schema: {type: string}}
    pool: {name: pool, in: query, schema: {enum: [real, simulated, preview], default: real}}
    task: {name: task, in: query, description: A task's name, schema: {type: string}}
    condition: {name: condition, in: query, schema: {type: string}}
    offset: {name: offset, in: query, schema: {type: integer, minimum: 0, default: 0}}
    limit: {name: limit, in: query, schema: {type: integer, minimum: 0, maximum: 10000, default: 100}}
    before: {name: before, in: query, description: Only entries before this id, schema: {type: integer}}
    min_mean_rt_ms: {name: min_mean_rt_ms, in: query, description: "By default, the study's", schema: {type: number}}
    max_failed_checks: {name: max_failed_checks, in: query, description: "By default, the study's", schema: {type: integer}}
  responses:
    Error:
      description: Refused. After a 503 nothing was stored, and the request can be sent again.
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
    Progress:
      description: Their progress, once the change is on disk
      content: {application/json: {schema: {$ref: "#/components/schemas/Progress"}}}
    Job: {description: The job, content: {application/json: {schema: {$ref: "#/components/schemas/Job"}}}}
    Draft:
      description: The study as it is, or would be
      content: {application/json: {schema: {$ref: "#/components/schemas/Draft"}}}
    File: {description: The file, content: {"*/*": {}}}
  schemas:
    Error:
      type: object
      required: [error]
      properties: {error: {type: string, description: "What is wrong, and what to do"}}
    Stimulus:
      description: A file has a `url`, and a word has `text`.
      type: object
      required: [id]
      properties: {id: {type: string, description: "Opaque, but for a word"}, url: {type: string}, text: {type: string}}
    Trial:
      type: object
      required: [n, task]
      properties:
        n: {type: integer, description: Counted from 1 across all tasks}
        task: {enum: [triplet, pair, odd_one_out, category, checklist, survey]}
        head: {$ref: "#/components/schemas/Stimulus"}
        left: {$ref: "#/components/schemas/Stimulus"}
        middle: {$ref: "#/components/schemas/Stimulus"}
        right: {$ref: "#/components/schemas/Stimulus"}
        instruct:
          enum: [left, middle, right]
          description: The page tells them to choose this place, instead of showing the prompt.
    Exit:
      type: object
      required: [outcome, code, url, form, message, give_back]
      properties:
        outcome:
          enum: [complete, no_consent, screened_out, full, repeat, left_early]
          description: "`complete` comes only once the last answer is stored."
        code: {type: [string, "null"]}
        url: {type: [string, "null"]}
        form:
          description: On MTurk, what the page posts from its frame
          type: [object, "null"]
          required: [action, fields]
          properties: {action: {type: string}, fields: {type: object, additionalProperties: {type: string}}}
        message: {type: string, description: HTML}
        give_back:
          type: boolean
          description: They leave with neither code nor address, and should return the study on their platform.
    Progress:
      type: object
      required: [answered, done, trials]
      properties:
        answered: {type: integer}
        done: {type: boolean}
        trials:
          type: array
          description: Up to 10 of the next unanswered trials
          items: {$ref: "#/components/schemas/Trial"}
        consent: {type: string, description: HTML that they have yet to agree to. `trials` is empty until they do.}
        feedback:
          type: array
          description: For the practice trials, and category trials with feedback, that were just answered
          items:
            type: object
            required: [n, answer, text]
            properties:
              n: {type: integer}
              answer: {enum: [left, middle, right, null], description: The right place}
              text: {type: [string, "null"]}
        exit: {$ref: "#/components/schemas/Exit", description: Once `done`}
    Task:
      type: object
      required: [type, prompt, instructions, first, count, practice, break_every, skip]
      properties:
        type: {type: string}
        prompt: {type: string}
        instructions: {type: string, description: HTML}
        first: {type: integer, description: The number of its first trial}
        count: {type: integer}
        practice: {type: integer, description: So many of the first trials are practice.}
        break_every: {type: integer}
        skip: {type: boolean}
        features: {type: array, description: Of a checklist, items: {type: string}}
        questions:
          type: array
          description: Of a survey
          items:
            type: object
            required: [name, prompt, type, required]
            properties:
              name: {type: string}
              prompt: {type: string}
              type: {enum: [text, number, choice, multiple]}
              required: {type: boolean}
              options: {type: array, items: {type: string}}
              min: {type: number}
              max: {type: number}
        feedback: {type: boolean, description: This and the rest are of a category task.}
        exposure_ms: {type: [integer, "null"], description: Null for until the answer}
        fixation_ms: {type: integer}
        feedback_ms: {type: integer}
        background: {enum: [white, grey, black]}
    Enrolment:
      allOf:
        - {$ref: "#/components/schemas/Progress"}
        - type: object
          required: [token, participant, total, preview, study]
          properties:
            token: {type: string}
            participant: {type: string}
            total: {type: integer}
            preview: {type: boolean}
            study:
              type: object
              required: [title, instructions, debrief, gap_ms, min_rt_ms, stimulus_size, early_exit, tasks]
              properties:
                title: {type: string}
                instructions: {type: string, description: HTML}
                debrief: {type: string, description: HTML}
                gap_ms: {type: integer}
                min_rt_ms: {type: integer}
                stimulus_size: {type: [integer, "null"]}
                early_exit: {type: boolean}
                tasks:
                  type: array
                  description: This participant's, in their order
                  items: {$ref: "#/components/schemas/Task"}
    Obstacle:
      description: Nobody was enrolled.
      type: object
      required: [needs]
      properties:
        needs: {enum: [opening, id, captcha, acceptance]}
        state: {$ref: "#/components/schemas/State"}
        captcha:
          type: object
          required: [provider, site_key, script]
          properties: {provider: {type: string}, site_key: {type: string}, script: {type: string}}
        study:
          type: object
          required: [instructions]
          properties: {instructions: {type: string, description: HTML}}
    Answer:
      type: object
      required: [n, rt_ms]
      properties:
        n: {type: integer}
        choice: {enum: [left, middle, right, skip, broken]}
        ticked: {type: array, description: A checklist's features, items: {type: string}}
        values: {type: object, description: "A survey's texts, numbers and lists by name, less the questions left blank"}
        rt_ms: {type: number}
        hidden_ms: {type: number, description: For how long the trial was out of sight}
        ignored: {type: integer, description: Presses that were ignored}
        input: {enum: [key, mouse, touch, pen]}
        viewport: {type: array, description: The window's width and height, items: {type: integer}}
        exposure_ms: {type: number, description: "Of a category trial, as are the next two"}
        frames: {type: integer}
        showings: {type: integer}
    SignedIn:
      type: object
      required: [signed_in]
      properties: {signed_in: {type: boolean}}
    Link:
      type: object
      required: [id, link, days]
      properties:
        id: {type: integer, description: The person}
        link: {type: string, description: "`/admin#join=SECRET`"}
        days: {type: integer, description: For how long it works}
    People:
      type: object
      required: [people]
      properties:
        people:
          type: array
          items:
            type: object
            required: [id, name, administrator, accepted, link_expires_at, signed_in_at, owns, reads]
            properties:
              id: {type: integer}
              name: {type: string}
              administrator: {type: boolean}
              accepted: {type: boolean, description: They have a password.}
              link_expires_at: {type: [string, "null"], format: date-time}
              signed_in_at: {type: [string, "null"], format: date-time}
              owns: {type: array, items: {type: string}}
              reads: {type: array, items: {type: string}}
    Tokens:
      type: object
      required: [tokens]
      properties:
        tokens:
          type: array
          items:
            type: object
            required: [id, label, made_at, used_at]
            properties:
              id: {type: integer}
              label: {type: string}
              made_at: {type: string, format: date-time}
              used_at: {type: [string, "null"], format: date-time}
    Members:
      type: object
      required: [people]
      properties:
        people:
          type: array
          items:
            type: object
            required: [name, role]
            properties:
              name: {type: string}
              role: {enum: [administrator, owner, reader, none], description: Only an owner is told of those with `none`.}
    Changes:
      type: object
      required: [changes, more]
      properties:
        changes:
          type: array
          description: Up to 50, newest first
          items:
            type: object
            required: [id, at, who, via, study, what, detail]
            properties:
              id: {type: integer}
              at: {type: string, format: date-time}
              who: {type: [string, "null"]}
              via: {type: string}
              study: {type: [string, "null"]}
              what: {type: string}
              detail: {type: [string, "null"]}
        more: {type: boolean}
    State: {enum: [draft, open, paused, closed, archived]}
    Headcount:
      type: object
      required: [answers, participants, broken]
      properties:
        answers: {type: integer}
        participants: {type: integer}
        broken: {type: integer, description: Reports of files that would not load}
    Study:
      type: object
      required: [name, title, platform, conditions, target, pools, role, state, link]
      properties:
        name: {type: string}
        title: {type: string}
        platform: {type: string}
        conditions: {type: [array, "null"], items: {type: string}}
        target: {type: [integer, "null"]}
        pools:
          type: object
          required: [real, simulated, preview]
          properties:
            real: {$ref: "#/components/schemas/Headcount"}
            simulated: {$ref: "#/components/schemas/Headcount"}
            preview: {$ref: "#/components/schemas/Headcount"}
        role: {enum: [owner, reader], description: The caller's}
        state: {$ref: "#/components/schemas/State"}
        link: {type: [string, "null"], description: Null for a study that holds only imported answers}
        link_query: {type: [string, "null"], description: What the platform adds to the link}
        preview_link: {type: [string, "null"]}
    Status:
      allOf:
        - {$ref: "#/components/schemas/Study"}
        - {$ref: "#/components/schemas/Headcount"}
        - type: object
          required: [pool, items, withdrawn, finished, excluded, min_mean_rt_ms, max_failed_checks, idle_minutes, screening, fit, summary, questions, forecasts, stopping, tables]
          properties:
            pool: {enum: [real, simulated, preview]}
            items: {type: integer}
            withdrawn: {type: integer, description: How many of them no task shows any more}
            finished: {type: integer}
            excluded: {type: integer}
            min_mean_rt_ms: {type: number}
            max_failed_checks: {type: integer}
            idle_minutes: {type: [number, "null"]}
            screening: {type: integer, description: Stands for the exclusion rules and the decisions by hand}
            fit:
              type: object
              required: [answers, screening, updated_at, note]
              properties:
                answers:
                  type: integer
                  description: The stored answers that the live results are up to date with. It catches up within seconds.
                screening: {type: integer, description: Equals the status's once the live results obey it}
                updated_at: {type: [string, "null"], format: date-time}
                note: {type: [string, "null"]}
            summary:
              type: object
              required: [serial, current]
              properties: {serial: {type: integer, description: Grows with each summary}, current: {type: boolean}}
            questions:
              type: array
              description: Each task and condition with answers
              items: {$ref: "#/components/schemas/Question"}
            forecasts: {type: array, items: {$ref: "#/components/schemas/Forecast"}}
            stopping: {oneOf: [{$ref: "#/components/schemas/Stopping"}, {type: "null"}]}
            tables: {type: array, description: The exports that apply, items: {type: string}}
    Question:
      description: Its counts leave out excluded participants. Pairs lack the members from `dims` on.
      type: object
      required: [task, type, condition, used, train, test, validation, check, practice, adaptive, agreement]
      properties:
        task: {type: string}
        type: {enum: [triplet, pair, odd_one_out]}
        condition: {type: string}
        used: {type: integer}
        train: {type: integer}
        test: {type: integer}
        validation: {type: integer}
        check: {type: integer}
        practice: {type: integer}
        adaptive: {type: integer, description: Answers to adaptive trials}
        agreement: {type: [number, "null"]}
        dims: {type: [integer, "null"]}
        model: {type: [string, "null"]}
        loss: {type: [number, "null"]}
        converged: {type: boolean}
        test_accuracy: {type: [number, "null"]}
        validation_accuracy: {type: [number, "null"]}
        note: {type: [string, "null"], description: Why there is no fit}
    Band:
      type: object
      required: [value, low, high]
      properties: {value: {type: [number, "null"]}, low: {type: [number, "null"]}, high: {type: [number, "null"]}}
    Forecast:
      description: planning.md explains its members.
      type: object
      required: [task, type, condition, answers, note]
      properties:
        task: {type: string}
        type: {type: string}
        condition: {type: string}
        answers: {type: integer}
        note: {type: [string, "null"], description: Why there is no forecast yet}
        version: {type: integer}
        screening: {type: integer}
        fit_dims: {type: integer}
        measure: {enum: [accuracy, reliability]}
        dims: {type: integer}
        chance: {type: number}
        level: {$ref: "#/components/schemas/Band"}
        ceiling: {$ref: "#/components/schemas/Band"}
        share: {$ref: "#/components/schemas/Band"}
        target: {type: number}
        reached: {type: boolean}
        answers_needed: {$ref: "#/components/schemas/Band"}
        more_participants: {oneOf: [{$ref: "#/components/schemas/Band"}, {type: "null"}]}
        measured:
          type: array
          items:
            type: object
            required: [answers, value]
            properties: {answers: {type: number}, value: {type: [number, "null"]}}
        curve:
          type: array
          items:
            allOf:
              - {$ref: "#/components/schemas/Band"}
              - type: object
                required: [answers]
                properties: {answers: {type: number}}
    Stopping:
      type: object
      required: [minimum, targets, closed, closed_at, reopened_at, reason]
      properties:
        minimum: {type: integer}
        targets: {description: Each task's `stop_at`}
        closed: {type: boolean}
        closed_at: {type: [string, "null"], format: date-time}
        reopened_at: {type: [string, "null"], format: date-time}
        reason: {description: "Each target's `share`, `answers` and `kept` at the closing; or null"}
    Item:
      type: object
      required: [item, id, url]
      properties:
        item: {type: string, description: Its name}
        id: {type: string, description: The id that trials give it}
        withdrawn: {const: true, description: No task shows it any more.}
        url: {type: [string, "null"], description: Null for a word}
    Participant:
      description: A row of participants.csv
      type: object
      required: [participant, status, answered, total, mean_rt_ms, excluded, exclusion_reason, code, condition, task_order, checks, failed_checks, skipped, broken, started_at, consented_at, last_answer_at, ended_at, other_browsers, params, pool, by_hand]
      properties:
        participant: {type: string}
        status:
          type: string
          description: "`finished`, `unfinished`, `imported`, `client` (by SALMON's routes), or another outcome"
        answered: {type: integer}
        total: {type: [integer, "null"]}
        mean_rt_ms: {type: [number, "null"]}
        excluded: {type: boolean}
        exclusion_reason: {type: [string, "null"]}
        code: {type: [string, "null"]}
        condition: {type: string}
        task_order: {type: [integer, "null"]}
        checks: {type: integer}
        failed_checks: {type: integer}
        skipped: {type: integer}
        broken: {type: integer}
        started_at: {type: [string, "null"], format: date-time}
        consented_at: {type: [string, "null"], format: date-time}
        last_answer_at: {type: [string, "null"], format: date-time}
        ended_at: {type: [string, "null"], format: date-time}
        other_browsers: {type: integer}
        params: {type: [string, "null"], description: "Those of their link, as JSON"}
        pool: {enum: [real, simulated, preview]}
        by_hand: {enum: [kept, excluded, null]}
    Attendee:
      allOf:
        - {$ref: "#/components/schemas/Participant"}
        - type: object
          required: [presence, step, task]
          properties:
            presence: {enum: [active, finished, gone, stopped, declined, turned_away, elsewhere]}
            step: {enum: [consent, start, task, null], description: Where somebody with trials left is}
            task: {type: [string, "null"]}
    Roll:
      type: object
      required: [total, participants]
      properties: {total: {type: integer}, participants: {type: array, items: {$ref: "#/components/schemas/Attendee"}}}
    Histogram:
      type: array
      items:
        type: object
        required: [from_ms, to_ms, kept, excluded]
        properties:
          from_ms: {type: [number, "null"]}
          to_ms: {type: [number, "null"]}
          kept: {type: integer}
          excluded: {type: integer}
    Draft:
      type: object
      required: [study, tag, trials, notes]
      properties:
        study: {type: string}
        tag: {type: string, description: Stands for this text of the study file}
        trials: {type: integer, description: In the longest visit}
        notes: {type: array, items: {type: string}}
    Source:
      type: object
      required: [source]
      properties:
        source: {type: string, description: The text of a study file}
        tag: {type: string, description: Refuse with 409 unless the stored file still has this tag}
    Files:
      type: object
      properties:
        source: {type: string, description: The text of a study file}
        zip: {type: string, description: An upload. A study.yaml in it replaces `source` and `into`.}
        into:
          type: string
          description: The whole ZIP is the items that the file calls this. Without it, the file's paths lead into the ZIP.
        relation: {enum: [same-different, enclosure, sides], description: "Draw these images, in place of a ZIP"}
    PayList:
      type: object
      required: [name, count, text]
      properties: {name: {type: string}, count: {type: integer}, text: {type: string}, total: {type: string}}
    Analysis:
      description: What a job has besides, if it is an analysis
      type: object
      properties:
        study: {type: string}
        pool: {enum: [real, simulated, preview]}
        task: {type: [string, "null"]}
        condition: {type: [string, "null"]}
        analysis: {type: array, description: The command, items: {type: string}}
        asked_at: {type: string, format: date-time}
        program: {type: string, description: Tercet's version}
        title: {type: [string, "null"]}
        inputs: {type: array, description: The names in `files`, items: {type: string}}
        from_answers: {type: boolean, description: "It reads the study's tables, or a file of an analysis that did"}
        aside: {type: boolean}
        answers: {type: integer, description: As when it was asked for}
        newest: {type: [integer, "null"], description: "The last answer's time then, in ms since 1970"}
        screening: {type: integer, description: The status's `screening` then}
    Job:
      allOf:
        - type: object
          required: [id, command, state, result, log, error, file]
          properties:
            id: {type: string}
            command: {type: string}
            state: {enum: [queued, running, done, failed, cancelled]}
            result: {type: [object, "null"], description: What the command prints with --json}
            log: {type: string, description: What it has said so far. An upload goes by its id.}
            error: {type: [string, "null"]}
            file: {type: [string, "null"], description: The name of its product}
            text: {type: [string, "null"], description: An analysis's readable summary}
            files: {type: array, description: An analysis's files, items: {type: string}}
        - {$ref: "#/components/schemas/Analysis"}
    Removed:
      type: object
      required: [removed]
      properties: {removed: {type: boolean}}
    SalmonQuery:
      type: object
      required: [head, left, right, sampler, score]
      properties:
        head: {type: integer}
        left: {type: integer}
        right: {type: integer}
        sampler: {type: string}
        score: {type: number, description: "0 if adaptive, and -9999 if random"}
    SalmonAnswer:
      type: object
      required: [head, left, right, winner, sampler]
      properties:
        head: {type: integer}
        left: {type: integer}
        right: {type: integer}
        winner: {type: integer}
        sampler: {type: string}
        score: {type: number}
        puid: {type: [string, integer]}
        response_time: {type: number, description: In seconds}
        network_latency: {type: number}
