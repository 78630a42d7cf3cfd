openapi: 3.0.3
info:
  title: Thinwall
  version: "1"
  description: |
    Predicts weld width from process parameters, and identifies an impact from the dent it left.

    The examples run against `thinwall --demo`, whose `weld-width` model is synthetic and whose `impact`
    model is simulated. Their figures in replies are illustrations.

    A body is judged by its content, so `Content-Type` may be missing or wrong. It may be gzipped, or be
    the one file of a multipart upload. Errors are RFC 9457 problems with a stable `code`; under `/v2`
    they are `{"error": "…"}`. An unknown or repeated query parameter is an error.

    `x-role` is the token that a call needs when the server has tokens: `none`, `user` or `admin`.
servers:
  - url: ./
security:
  - bearer: []
  - basic: []
  - {}
tags:
  - name: Answers
  - name: Jobs
  - name: Models
  - name: Records
  - name: Parts and alarms
  - name: Open Inference Protocol
  - name: Service

paths:
  /predict/weld-width:
    post:
      operationId: predictWeldWidth
      tags: [Answers]
      x-role: user
      summary: Predict the width of one weld, an array or a table
      description: |
        One bad weld is a 422. In an array or a table it gets `error` in place of `width`, and the others
        are answered. After 100 bad welds, each names only its first problem.
        A weld with a `weld_id` is stored before the reply goes out, also if it is refused. With
        `Accept: text/csv`, a table comes back with the result columns added.
      parameters:
        - $ref: "#/components/parameters/model"
        - $ref: "#/components/parameters/version"
        - $ref: "#/components/parameters/level"
        - $ref: "#/components/parameters/extrapolate"
        - $ref: "#/components/parameters/correct"
        - $ref: "#/components/parameters/defaultStation"
        - {name: part, in: query, description: The part of welds that name none., schema: {type: string}}
        - $ref: "#/components/parameters/idempotencyKey"
        - $ref: "#/components/parameters/lower"
        - $ref: "#/components/parameters/upper"
        - $ref: "#/components/parameters/sheet"
        - $ref: "#/components/parameters/decimal"
        - $ref: "#/components/parameters/encoding"
        - $ref: "#/components/parameters/hiddenRows"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              oneOf:
                - $ref: "#/components/schemas/WeldRequest"
                - {type: array, items: {$ref: "#/components/schemas/WeldRequest"}}
            example:
              inputs:
                chamfer: 40
                blunt_edge: 2.72
                clearance: 0.86
                step_difference: 0.47
                misalignment: 0.26
                welding_current: 246
                welding_speed: 11.6
                wire_feeding_speed: 119
                protection_gas_flow: 17.2
                penetration: 5
                temperature: 21
                humidity: 60
              weld_id: SN-000417
              limits: {lower: 15, upper: 18}
          text/csv:
            schema: {type: string}
            examples: {table: {externalValue: /examples/synthetic-welds.csv}}
      responses:
        "200":
          description: The answer for one weld, or the results in row order.
          content:
            application/json:
              schema:
                oneOf:
                  - $ref: "#/components/schemas/WeldAnswer"
                  - $ref: "#/components/schemas/WeldResults"
            text/csv:
              schema: {type: string}
        default: {$ref: "#/components/responses/Problem"}

  /recommend/weld-settings:
    post:
      operationId: recommendWeldSettings
      tags: [Answers]
      x-role: user
      summary: Find settings for a width, for limits, or for both
      description: |
        Searches the trained region, within `bounds`. Conditions are never changed.

        With limits alone, it gives the settings likeliest to meet them all, however likely that is. With `width`, it
        gives the settings nearest to `current` or, if other outcomes have limits, those likeliest to meet them.
        A miss is a 422: `width_not_reachable` names the widths that can be reached, and `limits_not_reachable` the
        outcomes that would fail. Where settings of few values leave gaps, a width whose interval holds the wanted one
        is given with the warning `nearest_width`.
      parameters:
        - $ref: "#/components/parameters/model"
        - $ref: "#/components/parameters/version"
        - $ref: "#/components/parameters/level"
        - $ref: "#/components/parameters/extrapolate"
        - $ref: "#/components/parameters/correct"
        - $ref: "#/components/parameters/defaultStation"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/AdviceRequest"}
            example:
              width: 17
              fixed: {blunt_edge: 2.72, clearance: 0.8}
              current: {welding_current: 246}
      responses:
        "200":
          description: The settings, with the answer that a prediction for them gives.
          content: {application/json: {schema: {$ref: "#/components/schemas/Advice"}}}
        default: {$ref: "#/components/responses/Problem"}

  /recommend/weld-window:
    post:
      operationId: recommendWeldWindow
      tags: [Answers]
      x-role: user
      summary: Find the ranges of the settings inside which welds meet their limits
      description: |
        Gives the largest box found in the trained region, within `bounds`, in which the probability is at least
        `level` everywhere. It needs limits, and leaves up to 32 numeric settings free. If no setting reaches `level`,
        the reply is a 422 `no_window` that names the best probability.
      parameters:
        - $ref: "#/components/parameters/model"
        - $ref: "#/components/parameters/version"
        - $ref: "#/components/parameters/level"
        - $ref: "#/components/parameters/extrapolate"
        - $ref: "#/components/parameters/correct"
        - $ref: "#/components/parameters/defaultStation"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/WindowRequest"}
            example:
              limits: {lower: 15, upper: 17}
              current: {blunt_edge: 2.72, clearance: 0.8}
              map: [welding_current, welding_speed]
      responses:
        "200":
          description: The window, and a map of the probability.
          content: {application/json: {schema: {$ref: "#/components/schemas/Window"}}}
        default: {$ref: "#/components/responses/Problem"}

  /parts/{part}/window:
    post:
      operationId: saveWindow
      tags: [Answers]
      x-role: admin
      summary: Find a stored part's window, and save it as the part's ranges
      description: |
        As `/recommend/weld-window`, but by the part's own limits alone. A numeric setting that is `fixed` is saved with
        that value as both ends. The part's present ranges bound the search, so give
        `bounds` to let a saved window grow.
      parameters:
        - $ref: "#/components/parameters/partName"
        - $ref: "#/components/parameters/model"
        - $ref: "#/components/parameters/version"
        - $ref: "#/components/parameters/level"
        - $ref: "#/components/parameters/extrapolate"
        - $ref: "#/components/parameters/correct"
        - $ref: "#/components/parameters/defaultStation"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/WindowRequest"}
            example:
              current: {blunt_edge: 2.72, clearance: 0.8}
              map: [welding_current, welding_speed]
      responses:
        "200":
          description: The window, with the part as `saved`.
          content: {application/json: {schema: {$ref: "#/components/schemas/Window"}}}
        default: {$ref: "#/components/responses/Problem"}

  /recommend/weld-trials:
    post:
      operationId: recommendWeldTrials
      tags: [Answers]
      x-role: user
      summary: Propose the next trial welds
      description: |
        If `model` has no version yet, the trials fill `bounds` evenly. The names in `bounds`, `fixed` and the part then
        become the inputs, and may have units, as in `current (A)`.

        With a model, they are the welds that teach it most, near the limits if there are any. `bounds` may go past the
        trained ranges, which they default to, and may vary a condition. `fixed` may name a new level, such as an alloy.

        `Accept: text/csv` gives a sheet with blank results, to fill in and post to `/models/{name}/trials`.
      parameters:
        - $ref: "#/components/parameters/model"
        - $ref: "#/components/parameters/version"
        - $ref: "#/components/parameters/level"
        - $ref: "#/components/parameters/correct"
        - $ref: "#/components/parameters/defaultStation"
        - {name: seed, in: query, description: Another seed gives another batch. The default is 1., schema: {type: integer, format: uint64, minimum: 0, x-go-type-skip-optional-pointer: false}}
        - {name: decimal, in: query, description: "The sheet's decimal mark. With comma, semicolons part the cells.", schema: {type: string, enum: [point, comma], x-go-type: string}}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/TrialsRequest"}
            example:
              count: 6
              bounds: {welding_current: {lower: 230, upper: 270, step: 1}}
              limits: {lower: 15, upper: 17}
      responses:
        "200":
          description: The trials. With a model, the most useful come first.
          content:
            application/json: {schema: {$ref: "#/components/schemas/Trials"}}
            text/csv: {schema: {type: string}}
        default: {$ref: "#/components/responses/Problem"}

  /inspect/dents:
    post:
      operationId: inspectDents
      tags: [Answers]
      x-role: user
      summary: Measure the dents in a scan of any smooth skin
      description: The body is a scan in any pose, in a format that `/identify/impact` takes. No model is needed.
      parameters:
        - $ref: "#/components/parameters/units"
        - $ref: "#/components/parameters/pitch"
        - $ref: "#/components/parameters/rowPitch"
        - {name: max_depth_mm, in: query, description: The greatest depth allowed., schema: {type: number, format: double, minimum: 0, x-go-type-skip-optional-pointer: false}}
        - {name: min_width_to_depth, in: query, description: The least ratio allowed., schema: {type: number, format: double, minimum: 0, x-go-type-skip-optional-pointer: false}}
        - {name: min_spacing_mm, in: query, description: The least gap allowed between two outlines., schema: {type: number, format: double, minimum: 0, x-go-type-skip-optional-pointer: false}}
        - {name: deviation_map, in: query, description: Add the distance from the undamaged surface on a grid., schema: {type: boolean}}
        - {name: profiles, in: query, description: Add each dent's two profiles., schema: {type: boolean}}
        - {name: inspection_id, in: query, description: "Keep the report, with its map and profiles, under this id.", schema: {type: string}, example: example-1}
        - $ref: "#/components/parameters/inspectionPart"
        - $ref: "#/components/parameters/inspectionNote"
      requestBody:
        required: true
        content:
          application/octet-stream:
            schema: {type: string, format: binary}
            examples: {scan: {externalValue: /examples/simulated-dent.xyz}}
          application/json:
            schema:
              type: object
              properties:
                points: {type: array, items: {$ref: "#/components/schemas/Numbers"}}
      responses:
        "200":
          description: The dents, the deepest first.
          content: {application/json: {schema: {$ref: "#/components/schemas/DentReport"}}}
        default: {$ref: "#/components/responses/Problem"}

  /identify/impact:
    post:
      operationId: identifyImpact
      tags: [Answers]
      x-role: user
      summary: Identify an impact from a scan of the plate
      description: |
        The body is a scan file (XYZ, CSV, ASC, a height matrix, PLY, STL, PCD, LAS or an Abaqus field report), `{"points":[[x,y,z],…]}`
        or, for models of method `paper` or `bp`, `{"coefficients":{"a00":…}}`. A shape that the model cannot
        defend an answer for is a 422 that names the cause.
      parameters:
        - $ref: "#/components/parameters/model"
        - $ref: "#/components/parameters/version"
        - $ref: "#/components/parameters/units"
        - $ref: "#/components/parameters/surface"
        - $ref: "#/components/parameters/pitch"
        - $ref: "#/components/parameters/rowPitch"
        - name: friction
          in: query
          description: Coulomb's coefficient. Left out, the intervals span the trained range.
          schema: {type: number, format: double, minimum: 0, x-go-type-skip-optional-pointer: false}
          example: 0.2
        - $ref: "#/components/parameters/thickness_mm"
        - $ref: "#/components/parameters/yield_mpa"
        - $ref: "#/components/parameters/level"
        - $ref: "#/components/parameters/extrapolate"
        - {name: height_map, in: query, description: Add the registered shape to the answer., schema: {type: boolean}}
        - $ref: "#/components/parameters/inspectionId"
        - $ref: "#/components/parameters/inspectionPart"
        - $ref: "#/components/parameters/inspectionNote"
      requestBody:
        required: true
        content:
          application/octet-stream:
            schema: {type: string, format: binary}
            examples: {scan: {externalValue: /examples/simulated-dent.xyz}}
          application/json:
            schema:
              type: object
              properties:
                points: {type: array, items: {$ref: "#/components/schemas/Numbers"}}
                coefficients: {type: object, additionalProperties: {type: number, format: double}}
      responses:
        "200":
          description: Position in mm and velocity in m/s, in the plate's frame.
          content: {application/json: {schema: {$ref: "#/components/schemas/ImpactAnswer"}}}
        default: {$ref: "#/components/responses/Problem"}

  /inspect/table:
    post:
      operationId: inspectTable
      tags: [Jobs]
      x-role: user
      summary: Show what training would make of a table
      description: Nothing is stored. A table that can be read gets a 200, with `refusal` if training would refuse it.
      parameters:
        - $ref: "#/components/parameters/targetOption"
        - $ref: "#/components/parameters/outcomesOption"
        - $ref: "#/components/parameters/conditionsOption"
        - $ref: "#/components/parameters/settingsOption"
        - $ref: "#/components/parameters/ignoreOption"
        - $ref: "#/components/parameters/includeOption"
        - $ref: "#/components/parameters/textOption"
        - $ref: "#/components/parameters/groupOption"
        - $ref: "#/components/parameters/sheet"
        - $ref: "#/components/parameters/decimal"
        - $ref: "#/components/parameters/encoding"
        - $ref: "#/components/parameters/hiddenRows"
      requestBody:
        required: true
        content:
          text/csv:
            schema: {type: string, format: binary}
            examples: {table: {externalValue: /examples/synthetic-welds.csv}}
          multipart/form-data:
            schema: {$ref: "#/components/schemas/Upload"}
      responses:
        "200":
          description: The table's roles, problems and first rows.
          content: {application/json: {schema: {$ref: "#/components/schemas/TableInspection"}}}
        default: {$ref: "#/components/responses/Problem"}

  /jobs/weld-width:
    post:
      operationId: trainWeldWidth
      tags: [Jobs]
      x-role: admin
      summary: Train a weld model from a table
      description: The body is a CSV, TSV or XLSX table. A bad one is refused now, by row and column.
      parameters:
        - $ref: "#/components/parameters/model"
        - $ref: "#/components/parameters/targetOption"
        - $ref: "#/components/parameters/outcomesOption"
        - $ref: "#/components/parameters/conditionsOption"
        - $ref: "#/components/parameters/settingsOption"
        - $ref: "#/components/parameters/ignoreOption"
        - $ref: "#/components/parameters/includeOption"
        - $ref: "#/components/parameters/textOption"
        - $ref: "#/components/parameters/groupOption"
        - $ref: "#/components/parameters/weldMethod"
        - $ref: "#/components/parameters/hidden"
        - $ref: "#/components/parameters/population"
        - $ref: "#/components/parameters/iterations"
        - $ref: "#/components/parameters/seed"
        - $ref: "#/components/parameters/promote"
        - $ref: "#/components/parameters/provenance"
        - $ref: "#/components/parameters/source"
        - $ref: "#/components/parameters/sheet"
        - $ref: "#/components/parameters/decimal"
        - $ref: "#/components/parameters/encoding"
        - $ref: "#/components/parameters/hiddenRows"
        - $ref: "#/components/parameters/idempotencyKey"
      requestBody:
        required: true
        content:
          text/csv:
            schema: {type: string, format: binary}
            examples: {table: {externalValue: /examples/synthetic-welds.csv}}
          multipart/form-data:
            schema: {$ref: "#/components/schemas/Upload"}
      responses:
        "202": {$ref: "#/components/responses/Accepted"}
        default: {$ref: "#/components/responses/Problem"}

  /jobs/impact:
    post:
      operationId: trainImpact
      tags: [Jobs]
      x-role: admin
      summary: Train an impact model
      description: |
        The body is a campaign's ZIP, a ZIP of scans or solver exports with a table of their impacts, a table
        of coefficients, or a setup file (YAML or JSON), whose campaign is then simulated first. With
        `campaign`, there is no body.
      parameters:
        - $ref: "#/components/parameters/model"
        - {name: campaign, in: query, description: The id of a finished job whose campaign is the data., schema: {type: string}}
        - {name: method, in: query, description: "The default is auto.", schema: {type: string, enum: [auto, paper, bp], x-go-type: string}}
        - $ref: "#/components/parameters/hidden"
        - $ref: "#/components/parameters/population"
        - $ref: "#/components/parameters/iterations"
        - $ref: "#/components/parameters/seed"
        - $ref: "#/components/parameters/design"
        - $ref: "#/components/parameters/cases"
        - $ref: "#/components/parameters/promote"
        - $ref: "#/components/parameters/provenance"
        - $ref: "#/components/parameters/source"
        - $ref: "#/components/parameters/units"
        - $ref: "#/components/parameters/surface"
        - $ref: "#/components/parameters/pitch"
        - $ref: "#/components/parameters/rowPitch"
        - $ref: "#/components/parameters/sheet"
        - $ref: "#/components/parameters/decimal"
        - $ref: "#/components/parameters/encoding"
        - $ref: "#/components/parameters/hiddenRows"
        - $ref: "#/components/parameters/idempotencyKey"
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Setup"}
            example: {ball: {diameter_mm: 10}, ranges: {friction: [0.1, 0.2]}}
          application/octet-stream:
            schema: {type: string, format: binary}
          multipart/form-data:
            schema: {$ref: "#/components/schemas/Upload"}
      responses:
        "202": {$ref: "#/components/responses/Accepted"}
        default: {$ref: "#/components/responses/Problem"}

  /jobs/simulation:
    post:
      operationId: simulate
      tags: [Jobs]
      x-role: admin
      summary: Simulate a campaign of impacts
      description: The body is a setup file in YAML or JSON. What it leaves out is the default plate's.
      parameters:
        - $ref: "#/components/parameters/design"
        - $ref: "#/components/parameters/cases"
        - $ref: "#/components/parameters/seed"
        - $ref: "#/components/parameters/idempotencyKey"
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Setup"}
            example: {plate: {thickness_mm: 1.2}}
      responses:
        "202": {$ref: "#/components/responses/Accepted"}
        default: {$ref: "#/components/responses/Problem"}

  /jobs/identification:
    post:
      operationId: searchImpact
      tags: [Jobs]
      x-role: admin
      summary: Identify an impact on any panel, by simulation
      description: |
        Takes a scan and a setup file, and needs no model. The scan may be a whole panel, with or without its
        fixture, or a patch. Files that cannot be used are refused now. A dent that no impact explains fails the
        job with `poor_match`. The answer is the job's `result.identification`. It adds `ball`, `cracking`,
        `shapes` and `simulations`, has no coefficients, and names the model `solver`.
      parameters:
        - {name: dent_at, in: query, description: "X,Y: where a patch's deepest point lies, in mm from the panel's centre. On a whole panel it picks the nearest dent.", schema: {type: string}}
        - {name: dent, in: query, description: Picks one of several dents by its rank in depth., schema: {type: integer, minimum: 1}}
        - $ref: "#/components/parameters/units"
        - $ref: "#/components/parameters/surface"
        - {name: friction, in: query, description: "Coulomb's coefficient. Left out, the intervals span the setup's range.", schema: {type: number, format: double, minimum: 0, x-go-type-skip-optional-pointer: false}}
        - {name: thickness_mm, in: query, description: "The sheet's own thickness, in place of the setup's range.", schema: {type: number, format: double, x-go-type-skip-optional-pointer: false}}
        - {name: yield_mpa, in: query, description: "The sheet's own yield stress, in place of the setup's range.", schema: {type: number, format: double, x-go-type-skip-optional-pointer: false}}
        - $ref: "#/components/parameters/level"
        - {name: extrapolate, in: query, description: "Changes nothing, since a search has no trained ranges.", schema: {type: boolean}}
        - {name: height_map, in: query, description: Add the scanned mid-surface around the dent to the answer., schema: {type: boolean}}
        - $ref: "#/components/parameters/pitch"
        - $ref: "#/components/parameters/rowPitch"
        - $ref: "#/components/parameters/inspectionId"
        - $ref: "#/components/parameters/inspectionPart"
        - $ref: "#/components/parameters/inspectionNote"
        - $ref: "#/components/parameters/idempotencyKey"
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              type: object
              required: [scan, setup]
              properties:
                scan: {type: string, format: binary}
                setup: {type: string, format: binary}
            example: {scan: "@/examples/simulated-dent.xyz", setup: "material: 7075-T651"}
      responses:
        "202": {$ref: "#/components/responses/Accepted"}
        default: {$ref: "#/components/responses/Problem"}

  /materials:
    get:
      operationId: listMaterials
      tags: [Models]
      x-role: user
      summary: List the alloys that a setup may name
      responses:
        "200":
          description: Each alloy's constants, under their names in a setup, and their source.
          content: {application/json: {schema: {$ref: "#/components/schemas/MaterialList"}}}
        default: {$ref: "#/components/responses/Problem"}

  /jobs:
    get:
      operationId: listJobs
      tags: [Jobs]
      x-role: user
      summary: List jobs, newest first
      parameters:
        - {name: state, in: query, schema: {type: string, enum: [queued, running, succeeded, failed, cancelled], x-go-type: string}}
        - {name: before, in: query, description: The id of the last job on the page before., schema: {type: string}}
        - {name: limit, in: query, description: The default is 100., schema: {type: integer, minimum: 1, maximum: 1000}}
      responses:
        "200":
          description: A page of jobs.
          content: {application/json: {schema: {$ref: "#/components/schemas/JobList"}}}
        default: {$ref: "#/components/responses/Problem"}

  /jobs/{id}:
    parameters:
      - $ref: "#/components/parameters/id"
    get:
      operationId: getJob
      tags: [Jobs]
      x-role: user
      summary: Follow a job
      responses:
        "200": {$ref: "#/components/responses/JobNow"}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: deleteJob
      tags: [Jobs]
      x-role: admin
      summary: Delete a job that has ended, with its campaign
      responses:
        "204": {description: Deleted. Versions that it published stay.}
        default: {$ref: "#/components/responses/Problem"}

  /jobs/{id}/cancel:
    post:
      operationId: cancelJob
      tags: [Jobs]
      x-role: admin
      summary: Cancel a job
      description: A cancelled job publishes nothing. One that has finished, or is publishing, is a 409.
      parameters:
        - $ref: "#/components/parameters/id"
      responses:
        "200": {$ref: "#/components/responses/JobNow"}
        default: {$ref: "#/components/responses/Problem"}

  /jobs/{id}/data:
    get:
      operationId: downloadCampaign
      tags: [Jobs]
      x-role: user
      summary: Download the cases that a campaign has finished
      parameters:
        - $ref: "#/components/parameters/id"
      responses:
        "200":
          description: A ZIP of simulated shapes, which `/jobs/impact` takes.
          content: {application/zip: {schema: {type: string, format: binary}}}
        default: {$ref: "#/components/responses/Problem"}

  /models:
    get:
      operationId: listModels
      tags: [Models]
      x-role: user
      summary: List the models
      responses:
        "200":
          description: Every model, by name.
          content: {application/json: {schema: {$ref: "#/components/schemas/ModelList"}}}
        default: {$ref: "#/components/responses/Problem"}

  /models/{name}:
    parameters:
      - $ref: "#/components/parameters/name"
    get:
      operationId: getModel
      tags: [Models]
      x-role: user
      summary: Describe a model's live version, and list its versions and history
      responses:
        "200": {$ref: "#/components/responses/ModelNow"}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: deleteModel
      tags: [Models]
      x-role: admin
      summary: Delete every version of a model
      responses:
        "204": {description: Deleted. Its weld records stay.}
        default: {$ref: "#/components/responses/Problem"}

  /models/{name}/versions/{n}:
    parameters:
      - $ref: "#/components/parameters/name"
      - $ref: "#/components/parameters/versionNumber"
    get:
      operationId: getVersion
      tags: [Models]
      x-role: user
      summary: Describe one version
      responses:
        "200": {$ref: "#/components/responses/ModelNow"}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: deleteVersion
      tags: [Models]
      x-role: admin
      summary: Delete a version that is not live
      responses:
        "204": {description: Deleted. Its number is never given again.}
        default: {$ref: "#/components/responses/Problem"}

  /models/{name}/live:
    put:
      operationId: promote
      tags: [Models]
      x-role: admin
      summary: Promote a version, or roll back to one
      description: |
        A version that would read today's requests otherwise, or refuse them, gets a 409 `incompatible_version`
        whose `errors` list the differences. Added outcomes, levels and optional inputs need no confirmation.
      parameters:
        - $ref: "#/components/parameters/name"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [version]
              properties:
                version: {type: integer, minimum: 1}
                reason: {type: string, description: Kept in the history.}
                confirm: {type: boolean, description: Accept other units or inputs than the live version's.}
            example: {version: 1, reason: Approved after the weekly review}
      responses:
        "200":
          description: The model, with that version live. Other replicas follow within two seconds.
          content: {application/json: {schema: {$ref: "#/components/schemas/ModelSummary"}}}
        default: {$ref: "#/components/responses/Problem"}

  /models/{name}/history:
    get:
      operationId: getHistory
      tags: [Models]
      x-role: user
      summary: List every promotion, rollback and deletion, oldest first
      parameters:
        - $ref: "#/components/parameters/name"
      responses:
        "200":
          description: The history.
          content: {application/json: {schema: {$ref: "#/components/schemas/History"}}}
        default: {$ref: "#/components/responses/Problem"}

  /models/{name}/retrain:
    post:
      operationId: retrain
      tags: [Jobs]
      x-role: admin
      summary: Train a new version from a version's rows plus the model's measured welds
      description: |
        Options default to those of the version that it starts from. With `promote=if-better`, the newest
        measured welds stay out of the training, and judge it.
      parameters:
        - $ref: "#/components/parameters/name"
        - $ref: "#/components/parameters/version"
        - {name: from, in: query, description: "When the present process began. Left out, the measured welds are searched for a shift.", schema: {type: string}}
        - $ref: "#/components/parameters/weldMethod"
        - $ref: "#/components/parameters/hidden"
        - $ref: "#/components/parameters/population"
        - $ref: "#/components/parameters/iterations"
        - $ref: "#/components/parameters/seed"
        - $ref: "#/components/parameters/promote"
        - $ref: "#/components/parameters/idempotencyKey"
      responses:
        "202": {$ref: "#/components/responses/Accepted"}
        default: {$ref: "#/components/responses/Problem"}

  /models/{name}/trials:
    post:
      operationId: learnTrials
      tags: [Jobs]
      x-role: admin
      summary: Train on a filled sheet of trials
      description: |
        Trains a name's first model, or retrains a version on its rows, its measured welds and these trials. Inputs stand
        before the width, and other outcomes after it. Rows without results are passed over.

        A sheet may be posted again as it fills: a trial is known by its `weld_id`, and takes the values that are now
        given. One with nothing new gets a 422 `no_new_trials`. Only a first sheet sets roles and provenance.
      parameters:
        - $ref: "#/components/parameters/name"
        - $ref: "#/components/parameters/version"
        - $ref: "#/components/parameters/promote"
        - $ref: "#/components/parameters/conditionsOption"
        - $ref: "#/components/parameters/settingsOption"
        - $ref: "#/components/parameters/textOption"
        - $ref: "#/components/parameters/provenance"
        - $ref: "#/components/parameters/sheet"
        - $ref: "#/components/parameters/decimal"
        - $ref: "#/components/parameters/encoding"
        - $ref: "#/components/parameters/hiddenRows"
        - $ref: "#/components/parameters/idempotencyKey"
      requestBody:
        required: true
        content:
          text/csv:
            schema: {type: string, format: binary}
            example: |
              weld_id,chamfer,blunt_edge,clearance,step_difference,misalignment,welding_current,welding_speed,wire_feeding_speed,protection_gas_flow,penetration,temperature,humidity,weld_width
              trial-3f9a01c2-01,40,2.72,0.86,0.47,0.26,246,11.6,119,17.2,5,21,60,16.6
              trial-3f9a01c2-02,40,2.72,0.86,0.47,0.26,238,11.9,119,17.2,5,21,60,
          multipart/form-data:
            schema: {$ref: "#/components/schemas/Upload"}
      responses:
        "202": {$ref: "#/components/responses/Accepted"}
        default: {$ref: "#/components/responses/Problem"}

  /models/{name}/compare:
    get:
      operationId: compareVersions
      tags: [Records]
      x-role: user
      summary: Compare two versions on measured welds that neither trained on
      parameters:
        - $ref: "#/components/parameters/name"
        - {name: candidate, in: query, required: true, schema: {type: integer, minimum: 1}, example: 1}
        - {name: baseline, in: query, description: The default is the live version., schema: {type: integer, minimum: 1}}
      responses:
        "200":
          description: The verdict, said of the candidate.
          content: {application/json: {schema: {$ref: "#/components/schemas/Comparison"}}}
        default: {$ref: "#/components/responses/Problem"}

  /models/{name}/quality:
    get:
      operationId: getQuality
      tags: [Records]
      x-role: user
      summary: Report a version's accuracy in service
      description: |
        Without `version`, the report covers the live version's welds, and those that were still unmeasured when it
        took over. `lower` and `upper` are the limits for Cpk and Ppk; the default is those that the welds were predicted with.
      parameters:
        - $ref: "#/components/parameters/name"
        - $ref: "#/components/parameters/version"
        - {name: window, in: query, description: The number of newest welds. The default is 1000., schema: {type: integer, minimum: 1, maximum: 5000}}
        - $ref: "#/components/parameters/outcome"
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - $ref: "#/components/parameters/part"
        - $ref: "#/components/parameters/station"
        - $ref: "#/components/parameters/tag"
        - $ref: "#/components/parameters/verdictFilter"
        - $ref: "#/components/parameters/lower"
        - $ref: "#/components/parameters/upper"
      responses:
        "200":
          description: The report. A figure that the window cannot support is absent.
          content: {application/json: {schema: {$ref: "#/components/schemas/Quality"}}}
        default: {$ref: "#/components/responses/Problem"}

  /measurements:
    post:
      operationId: addMeasurements
      tags: [Records]
      x-role: user
      summary: Report measured widths
      description: |
        One measurement, an array, or a table with a column for each of its fields and outcomes. All are stored,
        or none. A value that was sent before changes nothing; another corrects it, and the earlier one is kept.
      parameters:
        - {name: model, in: query, description: The model whose welds these are. It is needed where several have another weld under one id., schema: {type: string}}
        - $ref: "#/components/parameters/sheet"
        - $ref: "#/components/parameters/decimal"
        - $ref: "#/components/parameters/encoding"
        - $ref: "#/components/parameters/hiddenRows"
        - $ref: "#/components/parameters/idempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              oneOf:
                - $ref: "#/components/schemas/Measurement"
                - {type: array, items: {$ref: "#/components/schemas/Measurement"}}
            example: {weld_id: SN-000417, width: 16.29}
          text/csv:
            schema: {type: string}
            example: "weld_id,width (mm)\nSN-000418,16.4\nSN-000419,15.9\n"
      responses:
        "200":
          description: What became of them.
          content: {application/json: {schema: {$ref: "#/components/schemas/MeasurementResult"}}}
        default: {$ref: "#/components/responses/Problem"}

  /welds:
    get:
      operationId: listWelds
      tags: [Records]
      x-role: user
      summary: List weld records, newest first
      description: "The `Link` header with `rel=\"next\"` leads to the next page, in JSON and in CSV."
      parameters:
        - {name: model, in: query, description: The default is every model., schema: {type: string}}
        - {name: version, in: query, description: The default is every version., schema: {type: integer, minimum: 1}}
        - $ref: "#/components/parameters/outcome"
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - $ref: "#/components/parameters/part"
        - $ref: "#/components/parameters/station"
        - $ref: "#/components/parameters/tag"
        - $ref: "#/components/parameters/verdictFilter"
        - {name: excluded, in: query, description: "Only excluded welds, or only the others.", schema: {type: boolean, x-go-type-skip-optional-pointer: false}}
        - {name: measured, in: query, description: "Only welds with a measured width, or only those without.", schema: {type: boolean, x-go-type-skip-optional-pointer: false}}
        - {name: latest, in: query, description: Leave out predictions that their version has replaced., schema: {type: boolean}}
        - {name: order, in: query, schema: {type: string, enum: [newest, oldest], x-go-type: string}}
        - {name: limit, in: query, description: The default is 100., schema: {type: integer, minimum: 1, maximum: 10000}}
        - {name: cursor, in: query, description: The `next_cursor` of the page before., schema: {type: string}}
        - {name: format, in: query, description: "As the `Accept` header, for tools that cannot set one.", schema: {type: string, enum: [json, csv], x-go-type: string}}
      responses:
        "200":
          description: A page of records.
          content:
            application/json: {schema: {$ref: "#/components/schemas/RecordPage"}}
            text/csv: {schema: {type: string}}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: deleteWelds
      tags: [Records]
      x-role: admin
      summary: Delete the records of welds made before a time
      parameters:
        - {name: before, in: query, required: true, description: A time that has passed., schema: {type: string}, example: "2020-01-01"}
        - {name: dry_run, in: query, description: Only count what would be deleted., schema: {type: boolean}}
      responses:
        "200":
          description: How many were deleted.
          content:
            application/json:
              schema:
                type: object
                required: [predictions, measurements]
                properties:
                  predictions: {type: integer}
                  measurements: {type: integer}
        default: {$ref: "#/components/responses/Problem"}

  /welds/{weld_id}:
    get:
      operationId: getWeld
      tags: [Records]
      x-role: user
      summary: Show all that is known of one weld
      parameters:
        - $ref: "#/components/parameters/weldID"
        - $ref: "#/components/parameters/recordModel"
      responses:
        "200":
          description: The weld's record.
          content: {application/json: {schema: {$ref: "#/components/schemas/WeldRecord"}}}
        default: {$ref: "#/components/responses/Problem"}

  /welds/{weld_id}/exclusion:
    put:
      operationId: excludeWeld
      tags: [Records]
      x-role: user
      summary: Leave a weld out of learning and statistics
      description: It stays on record, with the reason and who gave it.
      parameters:
        - $ref: "#/components/parameters/weldID"
        - $ref: "#/components/parameters/recordModel"
        - $ref: "#/components/parameters/attempt"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [reason]
              properties:
                reason: {type: string, maxLength: 500}
            example: {reason: Test coupon}
      responses:
        "200":
          description: The weld's record.
          content: {application/json: {schema: {$ref: "#/components/schemas/WeldRecord"}}}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: includeWeld
      tags: [Records]
      x-role: user
      summary: Count an excluded weld again
      parameters:
        - $ref: "#/components/parameters/weldID"
        - $ref: "#/components/parameters/recordModel"
        - $ref: "#/components/parameters/attempt"
      responses:
        "200":
          description: The weld's record.
          content: {application/json: {schema: {$ref: "#/components/schemas/WeldRecord"}}}
        default: {$ref: "#/components/responses/Problem"}

  /audit-trail:
    get:
      operationId: exportAuditTrail
      tags: [Records]
      x-role: user
      summary: Export all that was received about welds, and who sent it
      description: |
        Streams any number of events: each attempt's together, the oldest attempt first, and then the measurements
        that wait for a prediction. If the export fails midway, the connection is cut.
      parameters:
        - $ref: "#/components/parameters/recordModel"
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - $ref: "#/components/parameters/part"
        - $ref: "#/components/parameters/station"
        - $ref: "#/components/parameters/tag"
        - $ref: "#/components/parameters/verdictFilter"
        - {name: format, in: query, description: The default is csv., schema: {type: string, enum: [csv, json], x-go-type: string}}
      responses:
        "200":
          description: The events. The CSV has a column for each field.
          content:
            text/csv: {schema: {type: string}}
            application/json:
              schema:
                type: object
                required: [events]
                properties:
                  events: {type: array, items: {$ref: "#/components/schemas/AuditEvent"}}
        default: {$ref: "#/components/responses/Problem"}

  /alarms:
    get:
      operationId: listAlarms
      tags: [Parts and alarms]
      x-role: user
      summary: List alarms, standing and past, newest first
      parameters:
        - $ref: "#/components/parameters/recordModel"
        - {name: standing, in: query, description: The default is both kinds., x-go-type-skip-optional-pointer: false, schema: {type: boolean, x-go-type-skip-optional-pointer: false}}
        - {name: before, in: query, description: The last id of the page before., schema: {type: integer, minimum: 1}}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 200}}
      responses:
        "200":
          description: The alarms.
          content:
            application/json:
              schema:
                type: object
                required: [alarms]
                properties:
                  alarms: {type: array, items: {$ref: "#/components/schemas/Alarm"}}
        default: {$ref: "#/components/responses/Problem"}

  /alarms/{id}/acknowledge:
    post:
      operationId: acknowledgeAlarm
      tags: [Parts and alarms]
      x-role: user
      summary: Say who has seen to an alarm
      description: That does not end it. A second, different acknowledgement is a 409.
      parameters:
        - {name: id, in: path, required: true, schema: {type: string}}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [name]
              properties:
                name: {type: string, maxLength: 255}
                note: {type: string, maxLength: 2000}
            example: {name: Ana, note: Lot 7 is on hold}
      responses:
        "200":
          description: The alarm.
          content: {application/json: {schema: {$ref: "#/components/schemas/Alarm"}}}
        default: {$ref: "#/components/responses/Problem"}

  /parts:
    get:
      operationId: listParts
      tags: [Parts and alarms]
      x-role: user
      summary: List the stored parts by name
      responses:
        "200":
          description: The parts.
          content:
            application/json:
              schema:
                type: object
                required: [parts]
                properties:
                  parts: {type: array, items: {$ref: "#/components/schemas/Part"}}
        default: {$ref: "#/components/responses/Problem"}

  /parts/{part}:
    put:
      operationId: savePart
      tags: [Parts and alarms]
      x-role: admin
      summary: Store a part's limits and the permitted ranges of its settings
      description: |
        It replaces the whole part, and adds a revision unless nothing changes. A unit that is left out is that of
        `model`, or else of the live models whose trained values the numbers suit. A server holds up to 20,000 parts.
      parameters:
        - $ref: "#/components/parameters/partName"
        - {name: model, in: query, description: The model that gives the units and checks the names., schema: {type: string}}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Part"}
            example: {limits: {lower: 15, upper: 17, unit: mm}, outcome_limits: {depth: {lower: 3.5, unit: mm}}, bounds: {current: {lower: 220, upper: 260}}}
      responses:
        "200":
          description: The part as stored.
          content: {application/json: {schema: {$ref: "#/components/schemas/Part"}}}
        default: {$ref: "#/components/responses/Problem"}
    get:
      operationId: getPart
      tags: [Parts and alarms]
      x-role: user
      summary: Read a part and its history
      parameters:
        - $ref: "#/components/parameters/partName"
        - {name: deleted, in: query, description: Also find a part that was deleted., schema: {type: boolean}}
      responses:
        "200":
          description: The part, with `history`.
          content: {application/json: {schema: {$ref: "#/components/schemas/Part"}}}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: deletePart
      tags: [Parts and alarms]
      x-role: admin
      summary: Stop judging welds by a part
      description: Its history stays, and recorded welds keep their limits.
      parameters:
        - $ref: "#/components/parameters/partName"
      responses:
        "204": {description: Deleted.}
        default: {$ref: "#/components/responses/Problem"}

  /inspections:
    get:
      operationId: listInspections
      tags: [Records]
      x-role: user
      summary: List the entries of stored inspections, newest first
      parameters:
        - {name: part, in: query, schema: {type: string}}
        - {name: kind, in: query, schema: {type: string, enum: [dents, impact, identification], x-go-type: string}}
        - {name: verdict, in: query, schema: {type: string, enum: [inside, outside, uncertain], x-go-type: string}}
        - {name: from, in: query, description: The earliest time of storing., schema: {type: string}}
        - {name: to, in: query, description: The time that entries must be before., schema: {type: string}}
        - {name: limit, in: query, description: The default is 100., schema: {type: integer, minimum: 1, maximum: 1000}}
        - {name: cursor, in: query, description: The `next_cursor` of the page before., schema: {type: string}}
      responses:
        "200":
          description: A page of entries, without their results.
          content: {application/json: {schema: {$ref: "#/components/schemas/InspectionPage"}}}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: deleteInspections
      tags: [Records]
      x-role: admin
      summary: Delete the entries from before a time
      parameters:
        - {name: before, in: query, required: true, description: A time that has passed., schema: {type: string}, example: "2020-01-01"}
        - {name: dry_run, in: query, description: Only count what would be deleted., schema: {type: boolean}}
      responses:
        "200":
          description: How many were deleted.
          content: {application/json: {schema: {$ref: "#/components/schemas/DeletedInspections"}}}
        default: {$ref: "#/components/responses/Problem"}

  /inspections/{inspection_id}:
    get:
      operationId: getInspection
      tags: [Records]
      x-role: user
      summary: Show an inspection's latest entry in full, and list the others
      description: The same scan with the same options, part and note is stored once. Anything else adds an entry.
      parameters:
        - {name: inspection_id, in: path, required: true, description: Percent-encode a slash in it., schema: {type: string}, example: example-1}
        - {name: entry, in: query, description: Show this entry instead., schema: {type: integer, minimum: 1}}
      responses:
        "200":
          description: The entry.
          content: {application/json: {schema: {$ref: "#/components/schemas/Inspection"}}}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: deleteInspection
      tags: [Records]
      x-role: admin
      summary: Delete every entry of an inspection
      parameters:
        - {name: inspection_id, in: path, required: true, description: Percent-encode a slash in it., schema: {type: string}, example: example-1}
      responses:
        "204": {description: It is gone.}
        default: {$ref: "#/components/responses/Problem"}

  /v2:
    get:
      operationId: v2Server
      tags: [Open Inference Protocol]
      x-role: user
      summary: Server metadata
      responses:
        "200":
          description: The server's name, version and extensions.
          content: {application/json: {schema: {$ref: "#/components/schemas/V2ServerMetadata"}}}
        default: {$ref: "#/components/responses/V2Failure"}

  /v2/health/live:
    get:
      operationId: v2Live
      tags: [Open Inference Protocol]
      x-role: none
      summary: As /healthz
      responses:
        "200":
          description: The process answers.
          content: {application/json: {schema: {$ref: "#/components/schemas/V2Health"}}}
        default: {$ref: "#/components/responses/V2Failure"}

  /v2/health/ready:
    get:
      operationId: v2Ready
      tags: [Open Inference Protocol]
      x-role: none
      summary: As /readyz
      responses:
        "200":
          description: It takes requests.
          content: {application/json: {schema: {$ref: "#/components/schemas/V2Health"}}}
        default: {$ref: "#/components/responses/V2Failure"}

  /v2/models/{name}:
    get:
      operationId: v2Model
      tags: [Open Inference Protocol]
      x-role: user
      summary: Model metadata
      parameters:
        - $ref: "#/components/parameters/name"
      responses:
        "200": {$ref: "#/components/responses/V2Metadata"}
        default: {$ref: "#/components/responses/V2Failure"}

  /v2/models/{name}/versions/{n}:
    get:
      operationId: v2Version
      tags: [Open Inference Protocol]
      x-role: user
      summary: One version's metadata
      parameters:
        - $ref: "#/components/parameters/name"
        - $ref: "#/components/parameters/versionNumber"
      responses:
        "200": {$ref: "#/components/responses/V2Metadata"}
        default: {$ref: "#/components/responses/V2Failure"}

  /v2/models/{name}/ready:
    get:
      operationId: v2ModelReady
      tags: [Open Inference Protocol]
      x-role: user
      summary: Whether a model is served
      parameters:
        - $ref: "#/components/parameters/name"
      responses:
        "200":
          description: It is.
          content: {application/json: {schema: {$ref: "#/components/schemas/V2Health"}}}
        default: {$ref: "#/components/responses/V2Failure"}

  /v2/models/{name}/versions/{n}/ready:
    get:
      operationId: v2VersionReady
      tags: [Open Inference Protocol]
      x-role: user
      summary: Whether a version is served
      parameters:
        - $ref: "#/components/parameters/name"
        - $ref: "#/components/parameters/versionNumber"
      responses:
        "200":
          description: It is.
          content: {application/json: {schema: {$ref: "#/components/schemas/V2Health"}}}
        default: {$ref: "#/components/responses/V2Failure"}

  /v2/models/{name}/infer:
    post:
      operationId: v2Infer
      tags: [Open Inference Protocol]
      x-role: user
      summary: Infer with the live version
      description: |
        A weld model takes `inputs` of shape [rows, inputs], in the model's own order, and gives `width`,
        `lower` and `upper`, and for each other outcome NAME, NAME_lower and NAME_upper. NaN or null leaves an
        optional input out. An impact model takes `points` [n, 3] or `coefficients` [20] (by degree: a00,
        a10, a01, a20, …), and optionally `friction`, `thickness_mm` and `yield_mpa` [1]. It gives `position` [2], `velocity` [3],
        their `lower` and `upper` [5], and `speed`, `angle_deg` and `energy_j` [3], each as value, lower and upper. The binary
        tensor extension is supported both ways. One refused row refuses the request.
      parameters:
        - $ref: "#/components/parameters/name"
      requestBody: {$ref: "#/components/requestBodies/V2Inference"}
      responses:
        "200": {$ref: "#/components/responses/V2Outputs"}
        default: {$ref: "#/components/responses/V2Failure"}

  /v2/models/{name}/versions/{n}/infer:
    post:
      operationId: v2InferVersion
      tags: [Open Inference Protocol]
      x-role: user
      summary: Infer with one version
      parameters:
        - $ref: "#/components/parameters/name"
        - $ref: "#/components/parameters/versionNumber"
      requestBody: {$ref: "#/components/requestBodies/V2Inference"}
      responses:
        "200": {$ref: "#/components/responses/V2Outputs"}
        default: {$ref: "#/components/responses/V2Failure"}

  /healthz:
    get:
      operationId: health
      tags: [Service]
      x-role: none
      summary: Liveness
      responses:
        "200": {$ref: "#/components/responses/Healthy"}
        default: {$ref: "#/components/responses/Problem"}

  /readyz:
    get:
      operationId: ready
      tags: [Service]
      x-role: none
      summary: Readiness
      description: A 503 only while the server drains. Predictions go on without the database and the volume, so their loss shows in the metrics instead.
      responses:
        "200": {$ref: "#/components/responses/Healthy"}
        default: {$ref: "#/components/responses/Problem"}

  /metrics:
    get:
      operationId: metrics
      tags: [Service]
      x-role: user
      summary: Prometheus metrics
      responses:
        "200":
          description: Metrics named `thinwall_*`, and the Go runtime's.
          content: {text/plain: {schema: {type: string}}}
        default: {$ref: "#/components/responses/Problem"}

  /openapi.yaml:
    get:
      operationId: contract
      tags: [Service]
      x-role: none
      summary: This contract. `/docs` shows it, and `/` is the dashboard.
      responses:
        "200": {description: The contract.}
        default: {$ref: "#/components/responses/Problem"}

  /examples/{file}:
    get:
      operationId: example
      tags: [Service]
      x-role: none
      summary: Download a sample file
      description: "`synthetic-welds.csv` is a training table, and `simulated-dent.xyz` a scan."
      parameters:
        - {name: file, in: path, required: true, schema: {type: string}, example: synthetic-welds.csv}
      responses:
        "200": {description: The file.}
        default: {$ref: "#/components/responses/Problem"}

components:
  securitySchemes:
    bearer: {type: http, scheme: bearer}
    basic: {type: http, scheme: basic, description: The password is the token; the user name is ignored.}

  parameters:
    name: {name: name, in: path, required: true, schema: {type: string}, example: weld-width}
    versionNumber: {name: "n", in: path, required: true, schema: {type: integer, minimum: 1}, example: 1}
    id: {name: id, in: path, required: true, description: A job's id., schema: {type: string}}
    model: {name: model, in: query, description: "The model's name. The default is `weld-width` or `impact`.", schema: {type: string}}
    version: {name: version, in: query, description: The default is the live version., schema: {type: integer, minimum: 1}}
    level: {name: level, in: query, description: The interval's probability. The default is 0.95., schema: {type: number, format: double, x-go-type-skip-optional-pointer: false}}
    extrapolate: {name: extrapolate, in: query, description: "Answer, with a warning, even more than half the trained span outside it.", schema: {type: boolean}}
    lower: {name: lower, in: query, description: The lower limit for welds that bring none., schema: {type: number, format: double, x-go-type-skip-optional-pointer: false}}
    upper: {name: upper, in: query, description: The upper limit for welds that bring none., schema: {type: number, format: double, x-go-type-skip-optional-pointer: false}}
    targetOption: {name: target, in: query, description: "The column to predict. The default is the one named as a width, or else the last.", schema: {type: string}}
    outcomesOption: {name: outcomes, in: query, description: "Columns to predict beside the target, separated by commas.", schema: {type: string}}
    conditionsOption: {name: conditions, in: query, description: "Inputs that advice may not change, beside those that are named like one.", schema: {type: string}}
    settingsOption: {name: settings, in: query, description: "Inputs that advice may change, although they are named like conditions.", schema: {type: string}}
    ignoreOption: {name: ignore, in: query, description: "Columns to leave out, separated by commas.", schema: {type: string}}
    includeOption: {name: include, in: query, description: "Columns that are inputs although they look like counters, ids or results.", schema: {type: string}}
    textOption: {name: text, in: query, description: "Columns whose numbers are names of levels, as alloy 6061 is.", schema: {type: string}}
    groupOption: {name: group, in: query, description: "A column whose equal values mark rows that are held out together.", schema: {type: string}}
    sheet: {name: sheet, in: query, description: "A workbook's sheet, by name or position. The default is the one with data.", schema: {type: string}}
    decimal: {name: decimal, in: query, description: "A table's decimal mark, where its cells leave that open.", schema: {type: string, enum: [point, comma], x-go-type: string}}
    encoding: {name: encoding, in: query, description: "A table's code page, such as windows-1251 or shift_jis.", schema: {type: string}}
    hiddenRows: {name: hidden_rows, in: query, description: "What to do with a sheet's hidden or filtered rows. Without it, a sheet that has some is refused.", schema: {type: string, enum: [skip, read], x-go-type: string}}
    units: {name: units, in: query, description: "A scan's unit of length: mm (the default), cm, m, um or in.", schema: {type: string}}
    surface: {name: surface, in: query, description: "The side that the points lie on. The default is front, the struck one.", schema: {type: string, enum: [front, back, mid], x-go-type: string}}
    pitch: {name: pitch_mm, in: query, description: The distance between the values on a line of a height matrix., schema: {type: number, format: double, minimum: 0}}
    rowPitch: {name: row_pitch_mm, in: query, description: The distance between its lines. The default is `pitch_mm`., schema: {type: number, format: double, minimum: 0}}
    inspectionId: {name: inspection_id, in: query, description: "Keep the answer, with its height map, under this id.", schema: {type: string}}
    inspectionPart: {name: part, in: query, description: The part that was inspected. It needs `inspection_id`., schema: {type: string}}
    inspectionNote: {name: note, in: query, description: "Up to 4,000 bytes to keep with the inspection.", schema: {type: string}}
    weldMethod: {name: method, in: query, description: The default is auto; the others are as published., schema: {type: string, enum: [auto, elm, pso, gsa, psogsa], x-go-type: string}}
    thickness_mm: {name: thickness_mm, in: query, description: "The sheet's own thickness. It corrects the answer and narrows the intervals. A scan of both faces measures it.", schema: {type: number, format: double, x-go-type-skip-optional-pointer: false}}
    yield_mpa: {name: yield_mpa, in: query, description: "The sheet's own yield stress. It corrects the answer and narrows the intervals.", schema: {type: number, format: double, x-go-type-skip-optional-pointer: false}}
    hidden: {name: hidden, in: query, description: Hidden nodes., schema: {type: integer, minimum: 1}}
    population: {name: population, in: query, description: "Particles in the swarm, for a method that has one.", schema: {type: integer, minimum: 1}}
    iterations: {name: iterations, in: query, description: "Steps of the swarm, for a method that has one.", schema: {type: integer, minimum: 1}}
    seed: {name: seed, in: query, description: "One seed gives one result on any number of cores. The default is 1.", schema: {type: integer, format: uint64, minimum: 0, x-go-type-skip-optional-pointer: false}}
    design: {name: design, in: query, description: How a campaign's cases are spread. The default is space-filling., schema: {type: string, enum: [space-filling, grid], x-go-type: string}}
    cases: {name: cases, in: query, description: The size of a campaign. The default is 729., schema: {type: integer, minimum: 1}}
    promote: {name: promote, in: query, description: "When the new version goes live. The default is never, except for a name's first.", schema: {type: string, enum: [never, always, if-better], x-go-type: string}}
    provenance: {name: provenance, in: query, description: "What the data is. The default is measured for welds, and simulated for impacts.", schema: {type: string, enum: [measured, simulated, synthetic], x-go-type: string}, example: synthetic}
    source: {name: source, in: query, description: Where the data came from. The default is the uploaded file's name., schema: {type: string}}
    from: {name: from, in: query, description: "The earliest time of welding, such as 2027-01-31 or 2027-01-31T06:00:00Z.", schema: {type: string}}
    to: {name: to, in: query, description: The time that welds must be before., schema: {type: string}}
    partName: {name: part, in: path, required: true, description: Percent-encode a slash in it., schema: {type: string}, example: ring-9}
    weldID: {name: weld_id, in: path, required: true, description: Percent-encode a slash in it., schema: {type: string}, example: SN-000417}
    recordModel: {name: model, in: query, description: The default is every model., schema: {type: string}}
    attempt: {name: attempt, in: query, description: The default is every attempt so far., schema: {type: integer, minimum: 1}}
    outcome: {name: outcome, in: query, description: Another outcome than the target., schema: {type: string}}
    part: {name: part, in: query, schema: {type: string}}
    station: {name: station, in: query, schema: {type: string}}
    tag: {name: tag, in: query, description: "A tag as NAME:VALUE, such as lot:7.", schema: {type: string}}
    verdictFilter: {name: verdict, in: query, description: The verdict that the prediction gave., schema: {type: string, enum: [inside, outside, uncertain, refused], x-go-type: string}}
    defaultStation: {name: station, in: query, description: The station of welds that name none., schema: {type: string}}
    correct: {name: correction, in: query, description: "With false, the version's own answer, even while the process has shifted.", schema: {type: boolean, x-go-type-skip-optional-pointer: false}}
    idempotencyKey:
      name: Idempotency-Key
      in: header
      description: The same request with the same key gets the first result; another request with it is a 409.
      schema: {type: string}

  requestBodies:
    V2Inference:
      required: true
      content:
        application/json:
          schema:
            type: object
            required: [inputs]
            properties:
              id: {type: string}
              inputs: {type: array, items: {$ref: "#/components/schemas/V2Tensor"}}
              outputs:
                type: array
                items:
                  type: object
                  properties:
                    name: {type: string}
                    parameters: {type: object}
              parameters:
                type: object
                description: "`level`, `extrapolate`, `correction`, `station`, `friction`, `units` and `surface`, as in the query of the other calls. `part`, `lower` or `upper` add the output `probability`."
          example:
            inputs:
              - {name: inputs, datatype: FP64, shape: [1, 12], data: [40, 2.72, 0.86, 0.47, 0.26, 246, 11.6, 119, 17.2, 5, 21, 60]}

  responses:
    Problem:
      description: A refusal or a failure. 429 and 503 carry `Retry-After`.
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/ProblemDetails"}}}
    Accepted:
      description: The job is stored, and survives a crash.
      headers:
        Location: {description: The job's path., schema: {type: string}}
      content: {application/json: {schema: {$ref: "#/components/schemas/Job"}}}
    JobNow:
      description: The job.
      content: {application/json: {schema: {$ref: "#/components/schemas/Job"}}}
    ModelNow:
      description: The description.
      content: {application/json: {schema: {$ref: "#/components/schemas/ModelDescription"}}}
    Healthy:
      description: All is well.
      content: {application/json: {schema: {$ref: "#/components/schemas/Status"}}}
    V2Failure:
      description: A refusal or a failure.
      content: {application/json: {schema: {$ref: "#/components/schemas/V2Error"}}}
    V2Metadata:
      description: The tensors that the model takes and gives.
      content: {application/json: {schema: {$ref: "#/components/schemas/V2ModelMetadata"}}}
    V2Outputs:
      description: The outputs. With binary ones, `Inference-Header-Content-Length` says where the JSON ends.
      content:
        application/json: {schema: {$ref: "#/components/schemas/V2Reply"}}
        application/octet-stream: {schema: {type: string, format: binary}}

  schemas:
    ProblemDetails:
      type: object
      required: [type, title, status, code, detail, request_id]
      properties:
        type: {type: string}
        title: {type: string}
        status: {type: integer}
        code: {type: string, description: Stable; branch on this.}
        detail: {type: string}
        request_id: {type: string, description: Finds the request in the server's log.}
        errors: {type: array, description: "Every bad field or cell, up to 1,000.", items: {$ref: "#/components/schemas/Detail"}}
    Detail:
      type: object
      x-go-type: fault.Detail
      x-go-type-import: {path: thinwall/internal/platform/fault}
      required: [message]
      properties:
        code: {type: string}
        field: {type: string}
        row: {type: integer, description: As a spreadsheet numbers it; in an array from 1.}
        column: {type: string}
        value: {type: string}
        message: {type: string}
    Failure:
      type: object
      required: [code, message]
      properties:
        code: {type: string}
        message: {type: string}
        errors: {type: array, items: {$ref: "#/components/schemas/Detail"}}
    Warnings:
      type: array
      x-go-type: "[]fault.Warning"
      items:
        type: object
        required: [code, message]
        properties:
          code: {type: string}
          input: {type: string}
          message: {type: string}
    Status:
      type: object
      required: [status, version]
      properties:
        status: {type: string}
        version: {type: string}
    Upload:
      type: object
      properties:
        file: {type: string, format: binary}
    Numbers: {type: array, items: {type: number, format: double}}
    Interval:
      type: object
      x-go-type: bounds.Interval
      x-go-type-import: {path: thinwall/internal/numeric/bounds}
      required: [lower, upper, level]
      properties:
        lower: {type: number, format: double}
        upper: {type: number, format: double}
        level: {type: number, format: double}
    Limits:
      type: object
      x-go-type: bounds.Limits
      properties:
        lower: {type: number, format: double}
        upper: {type: number, format: double}
    Verdict:
      type: string
      x-go-type: bounds.Verdict
      description: Where the whole interval lies against the limits. Absent without limits.
      enum: [inside, outside, uncertain]
    DataProvenance:
      type: string
      x-go-type: registry.Provenance
      x-go-type-import: {path: thinwall/internal/registry}
      enum: [measured, simulated, synthetic]
    Kind: {type: string, x-go-type: registry.Kind, enum: [weld-width, impact]}
    ModelRef:
      type: object
      x-go-type: registry.Ref
      required: [name, version, provenance]
      properties:
        name: {type: string}
        version: {type: integer}
        provenance: {$ref: "#/components/schemas/DataProvenance"}
    Inputs:
      type: object
      x-go-type: weldmodel.Values
      description: Inputs by name. A number may be written as a string; a text input takes one of its levels.
      additionalProperties:
        oneOf: [{type: number, format: double}, {type: string}]

    WeldRequest:
      type: object
      required: [inputs]
      properties:
        inputs: {$ref: "#/components/schemas/Inputs"}
        weld_id: {type: string, description: Stores a record under this id.}
        time: {type: string, description: "When the weld was made; UTC unless it names a zone. The default is when it first arrives."}
        part: {type: string}
        station: {type: string}
        tags: {$ref: "#/components/schemas/Tags"}
        limits: {$ref: "#/components/schemas/Limits"}
        outcome_limits: {type: object, description: The limits of the other outcomes by name., additionalProperties: {$ref: "#/components/schemas/Limits"}}
    Tags:
      type: object
      description: Up to 32 names with a text each.
      additionalProperties: {type: string}
    Correction:
      type: object
      description: There only while answers are moved to follow a shift in the measured welds.
      required: [offset, welds, own_interval]
      properties:
        offset: {type: number, format: double, description: What was added to the version's own prediction.}
        welds: {type: integer, description: The measured welds that it rests on.}
        own_interval: {$ref: "#/components/schemas/Interval"}
    Outcomes:
      type: object
      description: The model's other outcomes by name. The top `verdict` covers their limits too.
      additionalProperties:
        type: object
        required: [value, interval]
        properties:
          value: {type: number, format: double}
          unit: {type: string}
          interval: {$ref: "#/components/schemas/Interval"}
          limits: {$ref: "#/components/schemas/Limits"}
          verdict: {$ref: "#/components/schemas/Verdict"}
          correction: {$ref: "#/components/schemas/Correction"}
    WeldAnswer:
      type: object
      required: [width, unit, interval, warnings, model]
      properties:
        weld_id: {type: string}
        width: {type: number, format: double}
        unit: {type: string, description: Empty if the training table gave none.}
        interval: {$ref: "#/components/schemas/Interval"}
        verdict: {$ref: "#/components/schemas/Verdict"}
        probability: {$ref: "#/components/schemas/Probability"}
        part_revision: {type: integer, description: Of the stored part that the weld is judged by.}
        limits: {$ref: "#/components/schemas/Limits"}
        correction: {$ref: "#/components/schemas/Correction"}
        outcomes: {$ref: "#/components/schemas/Outcomes"}
        warnings: {$ref: "#/components/schemas/Warnings"}
        model: {$ref: "#/components/schemas/ModelRef"}
    WeldResults:
      type: object
      required: [model, warnings, results]
      properties:
        model: {$ref: "#/components/schemas/ModelRef"}
        warnings: {$ref: "#/components/schemas/Warnings"}
        results: {type: array, items: {$ref: "#/components/schemas/WeldResult"}}
    WeldResult:
      type: object
      properties:
        weld_id: {type: string}
        width: {type: number, format: double}
        unit: {type: string}
        interval: {$ref: "#/components/schemas/Interval"}
        verdict: {$ref: "#/components/schemas/Verdict"}
        probability: {$ref: "#/components/schemas/Probability"}
        part_revision: {type: integer, description: Of the stored part that the weld is judged by.}
        limits: {$ref: "#/components/schemas/Limits"}
        correction: {$ref: "#/components/schemas/Correction"}
        outcomes: {$ref: "#/components/schemas/Outcomes"}
        warnings: {$ref: "#/components/schemas/Warnings"}
        error: {$ref: "#/components/schemas/Failure"}
    SearchBounds:
      type: object
      description: By input. One that was trained on a few values keeps to them, unless `step` or `values` allows others.
      additionalProperties:
        type: object
        properties:
          lower: {type: number, format: double}
          upper: {type: number, format: double}
          step: {type: number, format: double, description: "Allows only its multiples, counted from lower; up to 10,000."}
          values: {type: array, maxItems: 10000, description: The only numbers or levels allowed., items: {x-go-type: string, oneOf: [{type: number}, {type: string}]}}
    AdviceRequest:
      type: object
      description: A limit or a bound given here replaces that side of the part's.
      properties:
        part: {type: string, description: A stored part.}
        limits: {$ref: "#/components/schemas/Limits"}
        outcome_limits: {type: object, additionalProperties: {$ref: "#/components/schemas/Limits"}}
        fixed: {$ref: "#/components/schemas/Inputs"}
        current: {$ref: "#/components/schemas/Inputs"}
        bounds: {$ref: "#/components/schemas/SearchBounds"}
        width: {type: number, format: double, description: Needed unless there are limits.}
    WindowRequest:
      type: object
      description: A limit or a bound given here replaces that side of the part's.
      properties:
        part: {type: string, description: A stored part.}
        limits: {$ref: "#/components/schemas/Limits"}
        outcome_limits: {type: object, additionalProperties: {$ref: "#/components/schemas/Limits"}}
        fixed: {$ref: "#/components/schemas/Inputs"}
        current: {$ref: "#/components/schemas/Inputs"}
        bounds: {$ref: "#/components/schemas/SearchBounds"}
        map: {type: array, minItems: 2, maxItems: 2, items: {type: string}, description: The map's x and y. The default is the two settings that the window narrows most.}
        width: {type: number, format: double, description: "Ignored, so that a request for advice serves as it is."}
    TrialsRequest:
      type: object
      description: A limit or a bound given here replaces that side of the part's.
      properties:
        part: {type: string, description: A stored part.}
        limits: {$ref: "#/components/schemas/Limits"}
        outcome_limits: {type: object, additionalProperties: {$ref: "#/components/schemas/Limits"}}
        fixed: {$ref: "#/components/schemas/Inputs"}
        current: {$ref: "#/components/schemas/Inputs"}
        bounds: {$ref: "#/components/schemas/SearchBounds"}
        count: {type: integer, minimum: 1, maximum: 200, description: The default is 10.}
        outcomes: {type: array, items: {type: string}, description: "Results that the sheet is to have columns for, such as `depth (mm)`."}
    Proposal:
      type: object
      description: Inputs, with what a prediction for them gives.
      required: [inputs]
      properties:
        weld_id: {type: string}
        inputs: {$ref: "#/components/schemas/Inputs"}
        width: {type: number, format: double, description: The prediction for these inputs.}
        unit: {type: string}
        interval: {$ref: "#/components/schemas/Interval"}
        verdict: {$ref: "#/components/schemas/Verdict"}
        probability: {$ref: "#/components/schemas/Probability"}
        part_revision: {type: integer}
        limits: {$ref: "#/components/schemas/Limits"}
        correction: {$ref: "#/components/schemas/Correction"}
        outcomes: {$ref: "#/components/schemas/Outcomes"}
        warnings: {$ref: "#/components/schemas/Warnings"}
    Assumed:
      type: object
      description: Conditions that are in neither `current` nor `fixed`, with the values that were taken for them.
      additionalProperties:
        oneOf: [{type: number, format: double}, {type: string}]
    Advice:
      type: object
      required: [inputs, width, unit, interval, reachable, warnings, model]
      properties:
        inputs: {$ref: "#/components/schemas/Inputs"}
        width: {type: number, format: double, description: The prediction for these inputs.}
        unit: {type: string}
        interval: {$ref: "#/components/schemas/Interval"}
        verdict: {$ref: "#/components/schemas/Verdict"}
        probability: {$ref: "#/components/schemas/Probability"}
        part_revision: {type: integer}
        limits: {$ref: "#/components/schemas/Limits"}
        correction: {$ref: "#/components/schemas/Correction"}
        outcomes: {$ref: "#/components/schemas/Outcomes"}
        warnings: {$ref: "#/components/schemas/Warnings"}
        assumed: {$ref: "#/components/schemas/Assumed"}
        reachable:
          type: object
          description: The widths found in the trained region, with the held inputs as given.
          properties:
            min: {type: number, format: double}
            max: {type: number, format: double}
        model: {$ref: "#/components/schemas/ModelRef"}
    Window:
      type: object
      required: [window, level, least_probability, centre, map, warnings, model]
      properties:
        window:
          type: object
          description: "Each free, numeric setting's range, in the form of a part's `bounds`. It holds for the other inputs as they are in `centre`."
          additionalProperties: {$ref: "#/components/schemas/Limits"}
        level: {type: number, format: double}
        least_probability: {type: number, format: double, description: The lowest found inside the window.}
        centre: {$ref: "#/components/schemas/Proposal"}
        assumed: {$ref: "#/components/schemas/Assumed"}
        map:
          type: object
          description: The probability over two settings, with the other inputs as in `centre`. With one free setting, it has no `y` and one row.
          required: [x, probability]
          properties:
            x: {$ref: "#/components/schemas/MapAxis"}
            "y": {$ref: "#/components/schemas/MapAxis"}
            probability: {type: array, description: "A row for each value of y, with a number for each value of x.", items: {type: array, items: {type: number, format: double}}}
        saved: {$ref: "#/components/schemas/Part"}
        warnings: {$ref: "#/components/schemas/Warnings"}
        model: {$ref: "#/components/schemas/ModelRef"}
    MapAxis:
      type: object
      required: [name, unit, values]
      properties:
        name: {type: string}
        unit: {type: string}
        values: {type: array, maxItems: 25, items: {type: number, format: double}}
    Trials:
      type: object
      required: [trials, warnings]
      properties:
        trials: {type: array, description: "Each has a `weld_id` and `inputs`, and a prediction if the model can make one. Nothing is stored.", items: {$ref: "#/components/schemas/Proposal"}}
        assumed: {$ref: "#/components/schemas/Assumed"}
        warnings: {$ref: "#/components/schemas/Warnings"}
        model: {$ref: "#/components/schemas/ModelRef"}

    ImpactAnswer:
      type: object
      required: [position, velocity, speed, angle_deg, energy_j, intervals, fit, assumptions, warnings, model]
      properties:
        position:
          type: object
          required: [x, "y"]
          properties:
            x: {type: number, format: double}
            "y": {type: number, format: double}
        velocity:
          type: object
          required: [vx, vy, vz]
          properties:
            vx: {type: number, format: double}
            vy: {type: number, format: double}
            vz: {type: number, format: double, description: The speed into the plate.}
        speed: {type: number, format: double, description: In m/s.}
        angle_deg: {type: number, format: double, description: From the plate's normal. A square impact has 0.}
        energy_j: {type: number, format: double, description: The ball's kinetic energy at the first touch.}
        intervals:
          type: object
          required: [x, "y", vx, vy, vz, speed, angle_deg, energy_j]
          additionalProperties: {$ref: "#/components/schemas/Interval"}
        fit:
          type: object
          required: [coefficients, mismatch_mm]
          properties:
            r2: {type: number, format: double, description: Of the 20-term polynomial.}
            coefficients: {type: object, additionalProperties: {type: number, format: double}}
            mismatch_mm: {type: number, format: double, description: RMS distance to the shape that the answer predicts.}
            mismatch_limit_mm: {type: number, format: double}
        assumptions:
          type: object
          description: The plate, material and ball that the answer takes for granted, and the ranges that its intervals cover.
          required: [notes]
          properties:
            plate: {type: object}
            material: {type: string}
            ball: {type: object}
            friction: {$ref: "#/components/schemas/Numbers"}
            thickness_mm: {$ref: "#/components/schemas/Numbers"}
            yield_mpa: {$ref: "#/components/schemas/Numbers"}
            notes: {type: array, items: {type: string}, description: What no interval allows for.}
        ball:
          type: object
          description: What the dent itself says of the ball's size. assumptions.ball is the one that the answer is for.
          properties:
            diameter_mm: {type: number, format: double}
            interval: {$ref: "#/components/schemas/Interval"}
        cracking:
          type: object
          properties:
            grade: {type: string, enum: [not_assessed, low, moderate, high, tears]}
            index: {type: number, format: double}
        shapes:
          type: object
          description: "The scanned face around the dent, and the best simulated one laid on it, in mm above the undamaged mid-surface: [j][i] lies at x[i], y[j]."
          properties:
            x: {$ref: "#/components/schemas/Numbers"}
            "y": {$ref: "#/components/schemas/Numbers"}
            scanned: {type: array, description: Null where the scan has no points., items: {type: array, items: {type: number, nullable: true}}}
            simulated: {type: array, items: {$ref: "#/components/schemas/Numbers"}}
        simulations: {type: integer, description: How many impacts the search simulated.}
        transform: {type: object, description: From the scan's frame to the plate's.}
        scan: {type: object, description: What was read and used of the scan.}
        height_map:
          type: object
          description: "The mid-surface in mm: z[j][i] lies at x[i], y[j]."
          properties:
            x: {$ref: "#/components/schemas/Numbers"}
            "y": {$ref: "#/components/schemas/Numbers"}
            z: {type: array, items: {$ref: "#/components/schemas/Numbers"}}
        warnings: {$ref: "#/components/schemas/Warnings"}
        model: {$ref: "#/components/schemas/ModelRef"}
    Point:
      type: object
      required: [x, "y", z]
      properties:
        x: {type: number, format: double}
        "y": {type: number, format: double}
        z: {type: number, format: double}
    DentReport:
      type: object
      description: Places are in the scan's own coordinates and unit.
      required: [dents, scan, assumptions, warnings]
      properties:
        verdict: {$ref: "#/components/schemas/Verdict"}
        dents: {type: array, items: {$ref: "#/components/schemas/Dent"}}
        limits: {type: object, additionalProperties: {type: number, format: double}}
        scan:
          type: object
          properties:
            format: {type: string}
            points: {type: integer}
            units: {type: string}
            noise_mm: {type: number, format: double, description: "The standard deviation of one point."}
            least_depth_mm: {type: number, format: double, description: "This scan cannot show a shallower dent."}
        deviation_map:
          type: object
          description: Row j, column i lies over `origin` + `step_mm` · (i · `x_axis` + j · `y_axis`).
          properties:
            origin: {$ref: "#/components/schemas/Point"}
            x_axis: {$ref: "#/components/schemas/Point"}
            y_axis: {$ref: "#/components/schemas/Point"}
            step_mm: {type: number, format: double}
            deviation_mm:
              type: array
              description: Negative in a dent, and null off the skin. Holes and fittings are filled in from around them.
              items: {type: array, items: {type: number, format: double, nullable: true}}
        assumptions:
          type: object
          properties:
            notes: {type: array, items: {type: string}}
        warnings: {$ref: "#/components/schemas/Warnings"}
    Dent:
      type: object
      required: [position, depth_mm, length_mm, width_mm, width_to_depth, uncertainty, cut_by_edge]
      properties:
        position: {$ref: "#/components/schemas/Point"}
        depth_mm: {type: number, format: double, description: "The greatest distance from the undamaged surface, along its normal. `position` is that deepest point."}
        length_mm: {type: number, format: double, description: "The greatest extent of the outline at a tenth of the depth."}
        width_mm: {type: number, format: double, description: "Its least extent."}
        width_to_depth: {type: number, format: double}
        nearest_dent_mm: {type: number, format: double, description: "The gap to the nearest other outline. Absent for a lone dent."}
        nearest_centre_mm: {type: number, format: double, description: "The distance to the deepest point of that dent."}
        uncertainty: {$ref: "#/components/schemas/DentUncertainty"}
        sag_mm: {type: number, format: double, description: "The part of the depth by which the whole panel has sunk, if it has."}
        cut_by_edge: {type: boolean}
        verdict: {$ref: "#/components/schemas/Verdict"}
        verdicts:
          type: object
          properties:
            depth: {$ref: "#/components/schemas/Verdict"}
            width_to_depth: {$ref: "#/components/schemas/Verdict"}
            spacing: {$ref: "#/components/schemas/Verdict"}
        normal: {$ref: "#/components/schemas/Point"}
        along: {$ref: "#/components/schemas/Point"}
        outline: {type: array, description: "A convex polygon of [x, y, z].", items: {$ref: "#/components/schemas/Numbers"}}
        profiles:
          type: object
          properties:
            along: {$ref: "#/components/schemas/DentProfile"}
            across: {$ref: "#/components/schemas/DentProfile"}
    DentUncertainty:
      type: object
      description: Half-widths of 95 % intervals.
      properties:
        depth_mm: {type: number, format: double}
        length_mm: {type: number, format: double}
        width_mm: {type: number, format: double}
        width_to_depth: {type: number, format: double}
        nearest_dent_mm: {type: number, format: double}
    DentProfile:
      type: object
      description: A cut through the deepest point, where the distance is 0.
      properties:
        distance_mm: {$ref: "#/components/schemas/Numbers"}
        deviation_mm: {$ref: "#/components/schemas/Numbers"}
    InspectionEntry:
      type: object
      required: [inspection_id, entry, kind, time, scan_sha256, options]
      properties:
        inspection_id: {type: string}
        entry: {type: integer, description: "Grows with each entry that is stored, under any id."}
        kind: {type: string, enum: [dents, impact, identification], description: The call that made it.}
        time: {type: string, format: date-time}
        part: {type: string}
        note: {type: string}
        scan_sha256: {type: string, description: "Of the scan file, out of any gzip or multipart wrapping."}
        verdict: {$ref: "#/components/schemas/Verdict"}
        options: {type: object, additionalProperties: {type: string}}
    Inspection:
      type: object
      required: [inspection_id, entry, kind, time, scan_sha256, options, result, entries]
      properties:
        inspection_id: {type: string}
        entry: {type: integer, description: "Grows with each entry that is stored, under any id."}
        kind: {type: string, enum: [dents, impact, identification], description: The call that made it.}
        time: {type: string, format: date-time}
        part: {type: string}
        note: {type: string}
        scan_sha256: {type: string, description: "Of the scan file, out of any gzip or multipart wrapping."}
        verdict: {$ref: "#/components/schemas/Verdict"}
        options: {type: object, additionalProperties: {type: string}}
        result: {type: object, additionalProperties: true, description: "The call's answer, with its maps."}
        entries: {type: array, description: "All under this id, newest first.", items: {$ref: "#/components/schemas/InspectionEntry"}}
    InspectionPage:
      type: object
      required: [inspections]
      properties:
        inspections: {type: array, items: {$ref: "#/components/schemas/InspectionEntry"}}
        next_cursor: {type: string, description: Absent on the last page.}
    DeletedInspections:
      type: object
      required: [inspections]
      properties:
        inspections: {type: integer}
    MaterialList:
      type: object
      required: [materials]
      properties:
        materials:
          type: array
          x-go-type: "[]plate.Alloy"
          items:
            type: object
            required: [name, aliases, source]
            properties:
              name: {type: string}
              aliases: {type: array, items: {type: string}}
              source: {type: string}
              damage: {type: object, description: Left out if the source has none. Cracking is then not assessed.}
            additionalProperties: {type: number, format: double}
    Setup:
      type: object
      description: Every part may be left out. docs/simulation.md lists the fields.
      properties:
        plate: {type: object}
        material: {description: "A name from /materials, or an object of constants."}
        ball: {type: object}
        mesh: {type: object}
        ranges: {type: object}

    Job:
      type: object
      x-go-type: jobs.Job
      x-go-type-import: {path: thinwall/internal/jobs}
      required: [id, kind, state, progress, created_at]
      properties:
        id: {type: string}
        kind: {type: string, enum: [weld-width, impact, simulation, identification]}
        model: {type: string}
        state: {type: string, enum: [queued, running, succeeded, failed, cancelled]}
        progress: {type: number, format: double, minimum: 0, maximum: 1}
        stage: {type: string}
        created_at: {type: string, format: date-time}
        started_at: {type: string, format: date-time}
        finished_at: {type: string, format: date-time}
        error: {$ref: "#/components/schemas/Failure"}
        result:
          type: object
          properties:
            model: {type: string}
            version: {type: integer}
            live: {type: boolean}
            summary: {type: string, description: How far the version can be trusted.}
            warnings: {$ref: "#/components/schemas/Warnings"}
            table: {$ref: "#/components/schemas/TableReport"}
            comparison: {$ref: "#/components/schemas/Comparison"}
            identification: {$ref: "#/components/schemas/ImpactAnswer"}
            campaign:
              type: object
              properties:
                provenance: {$ref: "#/components/schemas/DataProvenance"}
                cases: {type: integer}
                failed: {type: integer}
                data: {type: string, description: The path to download it from.}
    JobList:
      type: object
      required: [jobs]
      properties:
        jobs: {type: array, x-go-type: "[]*jobs.Job", items: {$ref: "#/components/schemas/Job"}}
    TableReport:
      type: object
      description: What became of each column and row of a training table.
      required: [rows, rows_used, rows_blank_target, columns]
      properties:
        sheet: {type: string}
        rows: {type: integer}
        rows_used: {type: integer, description: Rows with an input and an outcome.}
        rows_blank_target: {type: integer}
        rows_summary: {type: integer, description: "Rows of totals, statistics or limits."}
        rows_excluded: {type: integer, description: "In an export of records, the rows that are excluded or not the latest."}
        missing: {type: array, description: "Missing cells: at most 200 of a column, and 1,000 in all.", items: {$ref: "#/components/schemas/Detail"}}
        columns: {type: array, items: {$ref: "#/components/schemas/TableColumn"}}
        warnings: {$ref: "#/components/schemas/Warnings"}
    TableColumn:
      type: object
      required: [header, name, role, code, reason]
      properties:
        header: {type: string}
        name: {type: string}
        unit: {type: string}
        role: {type: string, enum: [input, target, outcome, context, group, weld_id, left_out]}
        kind: {type: string, description: Of an input or of context., enum: [setting, condition, id, time, part, station]}
        code: {type: string}
        reason: {type: string}
        levels: {type: array, items: {type: string}}
        values: {type: array, description: Of an input that takes only a few., items: {type: number}}
        missing: {type: integer, description: Its missing cells.}
    TableInspection:
      type: object
      required: [rows, rows_used, rows_blank_target, columns, problems, first_rows]
      properties:
        sheet: {type: string}
        rows: {type: integer}
        rows_used: {type: integer, description: Rows with an input and an outcome.}
        rows_blank_target: {type: integer}
        rows_summary: {type: integer, description: "Rows of totals, statistics or limits."}
        rows_excluded: {type: integer, description: "In an export of records, the rows that are excluded or not the latest."}
        missing: {type: array, description: "Missing cells: at most 200 of a column, and 1,000 in all.", items: {$ref: "#/components/schemas/Detail"}}
        columns: {type: array, items: {$ref: "#/components/schemas/TableColumn"}}
        warnings: {$ref: "#/components/schemas/Warnings"}
        sheets: {type: array, items: {type: string}}
        refusal:
          type: object
          description: What training would answer. Absent if it would take the table.
          required: [code, message]
          properties:
            code: {type: string}
            message: {type: string}
            errors: {type: array, items: {$ref: "#/components/schemas/Detail"}}
        problems: {type: array, description: "The refused cells and the missing ones, by row.", items: {$ref: "#/components/schemas/Detail"}}
        first_rows:
          type: array
          items:
            type: object
            required: [row, cells]
            properties:
              row: {type: integer}
              cells: {type: array, description: One for each of `columns`., items: {type: string}}

    ModelList:
      type: object
      required: [models]
      properties:
        models: {type: array, items: {$ref: "#/components/schemas/ModelSummary"}}
    ModelSummary:
      type: object
      required: [name, version_count]
      properties:
        name: {type: string}
        kind: {$ref: "#/components/schemas/Kind"}
        version: {type: integer, description: The live version. Absent when none can be served.}
        provenance: {$ref: "#/components/schemas/DataProvenance"}
        summary: {type: string}
        version_count: {type: integer}
        problem: {type: string, description: Why the version that should be live is not.}
    ModelDescription:
      type: object
      description: "`versions` and `history` come with /models/{name} only. A model with no live version has only those, `name` and `problem`."
      required: [name, live]
      properties:
        name: {type: string}
        kind: {$ref: "#/components/schemas/Kind"}
        version: {type: integer}
        live: {type: boolean}
        provenance: {$ref: "#/components/schemas/DataProvenance"}
        summary: {type: string, description: How far the version can be trusted.}
        warnings: {$ref: "#/components/schemas/Warnings"}
        created_at: {type: string, format: date-time}
        checksum: {type: string}
        origin: {$ref: "#/components/schemas/Origin"}
        options:
          type: object
          x-go-type: models.Search
          x-go-type-import: {path: thinwall/internal/models}
          properties:
            method: {type: string}
            hidden: {type: integer}
            population: {type: integer}
            iterations: {type: integer}
            seed: {type: integer}
        inputs: {type: array, description: "A weld model's, in the order that /v2 takes.", items: {$ref: "#/components/schemas/Variable"}}
        target: {$ref: "#/components/schemas/Variable"}
        outcomes:
          type: array
          description: What a weld model predicts beside its target.
          items: {$ref: "#/components/schemas/OutcomeDescription"}
        error_correlation:
          type: array
          description: Of the held-out errors, over the target and then `outcomes`.
          items: {type: array, items: {type: number, format: double}}
        example: {$ref: "#/components/schemas/WeldRequest"}
        trained_on: {$ref: "#/components/schemas/ImpactScope"}
        evaluation:
          x-go-type: jsontext.Value
          x-go-type-import: {path: github.com/go-json-experiment/json/jsontext}
          oneOf:
            - $ref: "#/components/schemas/WeldEvaluation"
            - $ref: "#/components/schemas/ImpactEvaluation"
        problem: {type: string}
        versions: {type: array, items: {$ref: "#/components/schemas/VersionSummary"}}
        history: {type: array, description: The newest 100 events., items: {$ref: "#/components/schemas/Event"}}
    OutcomeDescription:
      type: object
      required: [name, min, max, warnings, evaluation]
      properties:
        name: {type: string}
        unit: {type: string}
        min: {type: number, format: double}
        max: {type: number, format: double}
        warnings: {$ref: "#/components/schemas/Warnings"}
        evaluation:
          x-go-type: weldmodel.Evaluation
          allOf: [{$ref: "#/components/schemas/WeldEvaluation"}]
    Origin:
      type: object
      x-go-type: registry.Origin
      required: [provenance, data_sha256]
      properties:
        provenance: {$ref: "#/components/schemas/DataProvenance"}
        source: {type: string}
        data_sha256: {type: string}
        job_id: {type: string}
        table: {$ref: "#/components/schemas/TableReport"}
        retraining:
          type: object
          properties:
            base_version: {type: integer}
            welds_added: {type: integer}
            trials_added: {type: integer}
            trials_corrected: {type: integer, description: Trials that a sheet changed or completed.}
            welds_corrected: {type: integer}
            welds_held_back: {type: integer}
            welds_removed: {type: integer, description: Excluded since they were learned.}
            welds_before_shift: {type: integer, description: "Left out as older than `from`, or as of a station that has shifted on its own."}
            from: {type: string, format: date-time, description: When the process that the version knows began.}
            shifts: {type: object, description: "By outcome, the mean move of the older rows.", additionalProperties: {type: number, format: double}}
    Variable:
      type: object
      x-go-type: weldmodel.Input
      x-go-type-import: {path: thinwall/internal/models/weldmodel}
      description: With what the training rows showed of it. For a text input the numbers are indices into `levels`.
      required: [name, min, max]
      properties:
        name: {type: string}
        unit: {type: string}
        levels: {type: array, items: {type: string}}
        min: {type: number, format: double}
        max: {type: number, format: double}
        mean: {type: number, format: double}
        sd: {type: number, format: double}
        example: {type: number, format: double}
        condition: {type: boolean, description: Advice may not change it.}
        values: {type: array, items: {type: number, format: double}, description: The few values that it takes.}
        optional: {type: boolean, description: 'Under half of the training rows had it, so a request may leave it out.'}
    ImpactScope:
      type: object
      description: The plate, ball and impacts that an impact model knows. Mirror images of the ranges are answered too.
      required: [plate, material, ball, ranges]
      properties:
        plate: {type: object, x-go-type: plate.Plate, x-go-type-import: {path: thinwall/internal/impact/plate}}
        material: {type: object, x-go-type: plate.Material}
        ball: {type: object, x-go-type: plate.Ball}
        ranges:
          type: object
          x-go-type: impactmodel.PerOutput[plate.Range]
          x-go-type-import: {path: thinwall/internal/models/impactmodel}
          description: In mm and m/s.
          additionalProperties: {$ref: "#/components/schemas/Numbers"}
        friction: {type: array, x-go-type: "*plate.Range", items: {type: number, format: double}}
    WeldEvaluation:
      type: object
      description: On rows that neither the fit nor its search saw.
      required: [status, summary, rows, held_out, baselines, points, curve, importance]
      properties:
        status: {type: string, enum: [ok, too_few_rows, no_better_than_mean]}
        summary: {type: string}
        rows: {type: integer}
        settings: {type: integer, description: Distinct combinations of inputs.}
        groups: {type: integer}
        folds: {type: integer}
        held_out_rows: {type: integer}
        held_out: {$ref: "#/components/schemas/WeldErrors"}
        baselines:
          type: object
          required: [mean, line, elm]
          additionalProperties: {$ref: "#/components/schemas/WeldErrors"}
        points:
          type: array
          items:
            type: object
            properties:
              index: {type: integer}
              measured: {type: number, format: double}
              predicted: {type: number, format: double}
        curve: {$ref: "#/components/schemas/Numbers"}
        curve_measure: {type: string}
        importance:
          type: array
          items:
            type: object
            properties:
              input: {type: string}
              share: {type: number, format: double}
              rmse_increase: {type: number, format: double}
        forward:
          type: object
          description: The latest rows, as predicted by a fit to the earlier ones. It needs a time column.
          required: [from, rows, errors, widening]
          properties:
            from: {type: string, format: date-time}
            rows: {type: integer}
            errors: {$ref: "#/components/schemas/WeldErrors"}
            widening: {type: number, format: double, description: The factor by which the intervals grew to cover them.}
        slip_count: {type: integer, description: 'Rows that the others contradict. They are in no fit, range or error.'}
        slips:
          type: array
          description: The first 200 of them.
          items:
            type: object
            required: [index, column, value, expected]
            properties:
              index: {type: integer}
              row: {type: integer, description: As your editor counts.}
              weld_id: {type: string}
              column: {type: string, description: 'The input at fault where that is plain, and else the outcome.'}
              value: {type: number, format: double}
              expected: {type: number, format: double}
        notes: {$ref: "#/components/schemas/Warnings"}
    WeldErrors:
      type: object
      required: [rmse, mae, r2]
      properties:
        rmse: {type: number, format: double}
        mae: {type: number, format: double}
        r2: {type: number, format: double}
        mean_relative_error_percent: {type: number, format: double}
        worst_relative_error_percent: {type: number, format: double}
        share_within_2_5_percent: {type: number, format: double}
        relative_rows_left_out: {type: integer, description: Rows measured as zero.}
    ImpactEvaluation:
      type: object
      description: On real cases that took no part in training.
      required: [cases, held_out, errors, mid_range]
      additionalProperties: true
      properties:
        cases: {type: integer}
        held_out: {type: integer}
        errors: {$ref: "#/components/schemas/ImpactErrors"}
        mid_range: {$ref: "#/components/schemas/ImpactErrors"}
    ImpactErrors:
      type: object
      required: [x, "y", vx, vy, vz]
      additionalProperties:
        type: object
        properties:
          mean: {type: number, format: double}
          rms: {type: number, format: double}
          worst: {type: number, format: double}
          mean_percent: {type: number, format: double}
          zeros_left_out: {type: integer}
    VersionSummary:
      type: object
      x-go-type: registry.Summary
      required: [version]
      properties:
        version: {type: integer}
        kind: {$ref: "#/components/schemas/Kind"}
        created_at: {type: string, format: date-time}
        provenance: {$ref: "#/components/schemas/DataProvenance"}
        method: {type: string}
        rmse: {type: number, format: double, description: Held out; weld models only.}
        job_id: {type: string}
        problem: {type: string, description: Why the version is not served.}
    Event:
      type: object
      x-go-type: registry.Event
      required: [time, action, version]
      properties:
        time: {type: string, format: date-time}
        action: {type: string, enum: [promoted, rolled_back, deleted]}
        version: {type: integer}
        previous_version: {type: integer}
        reason: {type: string}
    History:
      type: object
      required: [history]
      properties:
        history: {type: array, items: {$ref: "#/components/schemas/Event"}}

    Measurement:
      type: object
      description: It needs `width`, `outcomes` or both.
      required: [weld_id]
      properties:
        weld_id: {type: string}
        width: {$ref: "#/components/schemas/Readings"}
        unit: {type: string, description: "If given, it must be the model's unit for the width."}
        outcomes: {type: object, description: "By name, which may give a unit: `depth (mm)`.", additionalProperties: {$ref: "#/components/schemas/Readings"}}
        measured_at: {type: string, description: "UTC unless it names a zone. The latest measurement counts, whenever it arrives."}
        attempt: {type: integer, minimum: 1, description: The default is the last one made before `measured_at`.}
        station: {type: string, description: "Where the weld was made, if stations number their welds alike."}
        tags: {$ref: "#/components/schemas/Tags"}
    Readings:
      description: A value in the model's unit, or up to 100 repeat readings, whose mean counts.
      oneOf: [{type: number, format: double}, {$ref: "#/components/schemas/Numbers"}]
    MeasurementResult:
      type: object
      required: [stored, corrected, unchanged, outdated, unmatched, left_out]
      properties:
        stored: {type: integer}
        corrected: {type: integer}
        unchanged: {type: integer}
        outdated: {type: integer, description: "Of the unchanged, those that a later measurement or attempt has replaced. To make such a value count again, send it with a later `measured_at`."}
        unmatched: {type: integer, description: Welds that have no prediction of what was measured yet.}
        left_out: {type: integer, description: "Table rows without a value, and totals."}
        warnings: {$ref: "#/components/schemas/Warnings"}
    RecordedPrediction:
      type: object
      description: A refused weld has `error` in place of `width`.
      required: [weld_id, model, attempt, version, time, predicted_at, inputs]
      properties:
        weld_id: {type: string}
        model: {type: string}
        attempt: {type: integer}
        version: {type: integer}
        time: {type: string, format: date-time, description: Of the weld.}
        part: {type: string}
        station: {type: string}
        tags: {$ref: "#/components/schemas/Tags"}
        predicted_at: {type: string, format: date-time}
        sender: {type: string, description: The name of the token.}
        inputs: {$ref: "#/components/schemas/Inputs"}
        width: {type: number, format: double}
        unit: {type: string}
        interval: {$ref: "#/components/schemas/Interval"}
        limits: {$ref: "#/components/schemas/Limits"}
        verdict: {$ref: "#/components/schemas/Verdict"}
        probability: {$ref: "#/components/schemas/Probability"}
        part_revision: {type: integer, description: Of the stored part that the weld is judged by.}
        correction: {$ref: "#/components/schemas/Correction"}
        outcomes: {$ref: "#/components/schemas/Outcomes"}
        warnings: {$ref: "#/components/schemas/Warnings"}
        error: {$ref: "#/components/schemas/Failure"}
        out_of_range: {type: boolean}
    RecordedMeasurement:
      type: object
      description: It has `width`, or `outcome` and `value`.
      required: [weld_id, received_at]
      properties:
        weld_id: {type: string}
        model: {type: string}
        attempt: {type: integer}
        width: {type: number, format: double}
        outcome: {type: string}
        value: {type: number, format: double}
        readings: {$ref: "#/components/schemas/Numbers"}
        unit: {type: string}
        measured_at: {type: string, format: date-time}
        received_at: {type: string, format: date-time}
        tags: {$ref: "#/components/schemas/Tags"}
        sender: {type: string}
        superseded: {type: boolean}
        outcomes: {type: object, description: "In a record's `measurement` only: what stands for the other outcomes.", additionalProperties: {type: number, format: double}}
    WeldRecord:
      type: object
      description: "`prediction` and `measurement` are the newest attempt's. Every list runs from newest to oldest."
      required: [weld_id, earlier_predictions, earlier_measurements, attempts, unmatched_measurements]
      properties:
        weld_id: {type: string}
        prediction: {$ref: "#/components/schemas/RecordedPrediction"}
        earlier_predictions: {type: array, items: {$ref: "#/components/schemas/RecordedPrediction"}}
        measurement: {$ref: "#/components/schemas/RecordedMeasurement"}
        earlier_measurements: {type: array, items: {$ref: "#/components/schemas/RecordedMeasurement"}}
        attempts:
          type: array
          items:
            type: object
            required: [model, attempt, time, excluded, predictions, measurements, exclusions]
            properties:
              model: {type: string}
              attempt: {type: integer, description: Counted from 1 within the model's name.}
              time: {type: string, format: date-time}
              part: {type: string}
              station: {type: string}
              tags: {$ref: "#/components/schemas/Tags"}
              excluded: {type: boolean}
              predictions: {type: array, items: {$ref: "#/components/schemas/RecordedPrediction"}}
              measurements: {type: array, items: {$ref: "#/components/schemas/RecordedMeasurement"}}
              exclusions:
                type: array
                items:
                  type: object
                  required: [excluded, time]
                  properties:
                    excluded: {type: boolean}
                    reason: {type: string}
                    time: {type: string, format: date-time}
                    sender: {type: string}
        unmatched_measurements: {type: array, items: {$ref: "#/components/schemas/RecordedMeasurement"}}
        truncated: {type: boolean, description: "A list was cut at 1,000."}
    AuditEvent:
      type: object
      required: [event, received_at, stands, weld_id]
      properties:
        event: {type: string, enum: [prediction, refusal, measurement, correction, unmatched_measurement, exclusion, inclusion]}
        received_at: {type: string, format: date-time}
        sender: {type: string, description: The name of the token.}
        stands: {type: boolean, description: Nothing has replaced it.}
        weld_id: {type: string}
        model: {type: string}
        attempt: {type: integer}
        time: {type: string, format: date-time, description: Of the weld.}
        part: {type: string}
        station: {type: string}
        tags: {type: string, description: JSON text.}
        outcome: {type: string, description: Absent for the target.}
        unit: {type: string}
        measured: {type: number, format: double}
        readings: {type: string, description: JSON text.}
        measured_at: {type: string, format: date-time}
        reason: {type: string, description: Of a refusal or an exclusion.}
        version: {type: integer}
        inputs: {type: string, description: JSON text.}
        predicted: {type: number, format: double}
        correction: {type: number, format: double}
        interval_lower: {type: number, format: double}
        interval_upper: {type: number, format: double}
        interval_level: {type: number, format: double}
        limit_lower: {type: number, format: double}
        limit_upper: {type: number, format: double}
        verdict: {$ref: "#/components/schemas/Verdict"}
        probability: {$ref: "#/components/schemas/Probability"}
        warnings: {type: string, description: "Their codes, separated by spaces."}
    RecordPage:
      type: object
      required: [records]
      properties:
        records: {type: array, items: {$ref: "#/components/schemas/FlatRecord"}}
        next_cursor: {type: string, description: Absent on the last page.}
    FlatRecord:
      type: object
      description: One prediction of one outcome, with the measurement that stands. Inputs and tags are members `inputs.NAME` and `tags.NAME`.
      required: [weld_id, time, model, version, latest, attempt, excluded]
      additionalProperties:
        oneOf: [{type: number, format: double}, {type: string}]
      properties:
        weld_id: {type: string}
        time: {type: string, format: date-time}
        model: {type: string}
        version: {type: integer}
        width: {type: number, format: double}
        unit: {type: string}
        interval_lower: {type: number, format: double}
        interval_upper: {type: number, format: double}
        interval_level: {type: number, format: double}
        limit_lower: {type: number, format: double}
        limit_upper: {type: number, format: double}
        verdict: {$ref: "#/components/schemas/Verdict"}
        probability: {$ref: "#/components/schemas/Probability"}
        warnings: {type: string, description: "Their codes, separated by spaces."}
        latest: {type: boolean, description: Its version made no later prediction for the attempt.}
        measured_width: {type: number, format: double}
        measured_at: {type: string, format: date-time}
        residual: {type: number, format: double, description: Measured minus predicted.}
        attempt: {type: integer}
        outcome: {type: string, description: Absent for the target.}
        part: {type: string}
        station: {type: string}
        correction: {type: number, format: double}
        refusal: {type: string, description: Why the weld has no `width`.}
        excluded: {type: boolean}
        sender: {type: string}
    Probability:
      type: number
      format: double
      minimum: 0
      maximum: 1
      description: The chance that the limits of all outcomes are met.
    Capability:
      type: object
      properties:
        "n": {type: integer}
        outside: {type: integer, description: How many of those measured welds miss `limits`.}
        limits: {$ref: "#/components/schemas/Limits"}
        mean: {type: number, format: double}
        cpk: {$ref: "#/components/schemas/CapabilityIndex"}
        ppk: {$ref: "#/components/schemas/CapabilityIndex"}
        note: {type: string}
        part: {type: string}
        limits_from: {type: string, enum: [request, part, records]}
        part_revision: {type: integer}
    Alarm:
      type: object
      required: [id, code, model, outcome, version, message, standing, began_at]
      properties:
        id: {type: integer}
        code: {type: string, enum: [residual_shift, low_coverage, out_of_range, input_drift, outside_limits, low_capability, measurements_stopped]}
        model: {type: string}
        outcome: {type: string}
        station: {type: string}
        part: {type: string}
        input: {type: string}
        version: {type: integer, description: The live one when it began.}
        message: {type: string}
        weld_id: {type: string, description: The weld that raised it.}
        standing: {type: boolean}
        began_at: {type: string, format: date-time}
        ended_at: {type: string, format: date-time}
        acknowledgement:
          type: object
          properties:
            name: {type: string}
            note: {type: string}
            time: {type: string, format: date-time}
            sender: {type: string, description: The name of the token.}
    Tolerance:
      type: object
      properties:
        lower: {type: number, format: double}
        upper: {type: number, format: double}
        unit: {type: string}
    Part:
      type: object
      properties:
        part: {type: string, readOnly: true}
        revision: {type: integer, readOnly: true}
        target: {type: string, description: "The outcome that `limits` are of. The default is the target of `model`, or else the width."}
        limits: {$ref: "#/components/schemas/Tolerance"}
        outcome_limits: {type: object, additionalProperties: {$ref: "#/components/schemas/Tolerance"}}
        bounds: {type: object, description: "The permitted ranges, by input.", additionalProperties: {$ref: "#/components/schemas/Tolerance"}}
        deleted: {type: boolean, readOnly: true}
        saved_at: {type: string, format: date-time, readOnly: true}
        sender: {type: string, readOnly: true, description: The name of the token.}
        history:
          type: array
          readOnly: true
          description: The last 1,000 revisions, newest first. Each has the form of a part.
          items: {type: object, additionalProperties: true}
    Quality:
      type: object
      description: docs/quality.md gives the methods.
      required: [model, outcome, count, predictions, drift, chart, alarms, corrections]
      properties:
        model: {$ref: "#/components/schemas/ModelRef"}
        outcome: {type: string}
        corrections:
          type: array
          description: Those that apply now. The rest of the report judges the version's own predictions.
          items:
            type: object
            required: [offset, welds]
            properties:
              station: {type: string, description: Absent for the whole line.}
              offset: {type: number, format: double}
              welds: {type: integer}
        count: {type: integer, description: Measured welds in the window.}
        predictions: {type: integer, description: "Welds in the window, measured or not."}
        truncated: {type: boolean, description: Older welds matched too.}
        unit: {type: string}
        bias: {type: number, format: double, description: Measured minus predicted.}
        bias_interval: {$ref: "#/components/schemas/Interval"}
        rmse: {type: number, format: double}
        mae: {type: number, format: double}
        coverage: {type: number, format: double, description: The share of widths inside their interval.}
        stated_coverage: {type: number, format: double}
        out_of_range: {type: number, format: double, description: "The share of welds that were refused, or had an input outside the trained range."}
        drift:
          type: array
          items:
            type: object
            additionalProperties: true
            properties:
              input: {type: string}
              mean: {type: number, format: double}
              training_mean: {type: number, format: double}
              shift: {type: number, format: double, description: In training standard deviations.}
              drifted: {type: boolean}
        chart:
          type: array
          description: Oldest first. `ewma` is drawn between minus and plus `limit`.
          items:
            type: object
            additionalProperties: true
            properties:
              weld_id: {type: string}
              time: {type: string, format: date-time}
              predicted: {type: number, format: double}
              measured: {type: number, format: double}
              residual: {type: number, format: double}
              ewma: {type: number, format: double}
              limit: {type: number, format: double}
              alarm: {type: boolean}
        capability: {$ref: "#/components/schemas/Capability"}
        capabilities: {type: array, description: One for each part., items: {$ref: "#/components/schemas/Capability"}}
        implausible:
          type: array
          description: Lone measurements that the figures and alarms leave out.
          items:
            type: object
            properties:
              weld_id: {type: string}
              time: {type: string, format: date-time}
              predicted: {type: number, format: double}
              measured: {type: number, format: double}
        alarms:
          type: array
          items:
            type: object
            required: [code, message]
            properties:
              code: {type: string, enum: [residual_shift, low_coverage, out_of_range, input_drift, outside_limits, low_capability, measurements_stopped]}
              part: {type: string}
              message: {type: string}
              input: {type: string}
              weld_id: {type: string}
              since: {type: string, format: date-time}
    CapabilityIndex:
      type: object
      required: [value, "n", interval]
      properties:
        value: {type: number, format: double}
        "n": {type: integer}
        sigma: {type: number, format: double}
        interval: {$ref: "#/components/schemas/Interval"}
    Comparison:
      type: object
      required: [verdict, reason, count]
      properties:
        verdict: {type: string, enum: [better, worse, no_evidence]}
        reason: {type: string}
        count: {type: integer}
        min_count: {type: integer}
        baseline: {$ref: "#/components/schemas/ServiceErrors"}
        candidate: {$ref: "#/components/schemas/ServiceErrors"}
        difference: {type: number, format: double, description: The candidate's mean absolute error minus the baseline's.}
        interval: {$ref: "#/components/schemas/Interval"}
    ServiceErrors:
      type: object
      properties:
        bias: {type: number, format: double}
        rmse: {type: number, format: double}
        mae: {type: number, format: double}

    V2Health:
      type: object
      properties:
        name: {type: string}
        live: {type: boolean}
        ready: {type: boolean}
    V2Error:
      type: object
      required: [error]
      properties:
        error: {type: string}
    V2ServerMetadata:
      type: object
      required: [name, version, extensions]
      properties:
        name: {type: string}
        version: {type: string}
        extensions: {type: array, items: {type: string}}
    V2ModelMetadata:
      type: object
      required: [name, versions, platform, inputs, outputs]
      properties:
        name: {type: string}
        versions: {type: array, items: {type: string}}
        platform: {type: string}
        inputs: {type: array, items: {$ref: "#/components/schemas/V2Tensor"}}
        outputs: {type: array, items: {$ref: "#/components/schemas/V2Tensor"}}
    V2Tensor:
      type: object
      required: [name, datatype, shape]
      properties:
        name: {type: string}
        datatype: {type: string, enum: [FP64, FP32, INT64, INT32], x-go-type: string}
        shape: {type: array, items: {type: integer}}
        data: {type: array, x-go-type: jsontext.Value, items: {}}
        parameters:
          type: object
          x-go-type-name: V2TensorParameters
          properties:
            binary_data_size: {type: integer}
    V2Reply:
      type: object
      required: [model_name, model_version, parameters, outputs]
      properties:
        id: {type: string}
        model_name: {type: string}
        model_version: {type: string}
        parameters:
          type: object
          x-go-type-name: V2ReplyParameters
          required: [provenance, level, warning_count]
          properties:
            provenance: {$ref: "#/components/schemas/DataProvenance"}
            level: {type: number, format: double}
            correction_offset: {type: number, format: double, description: "The width's, while a correction applies."}
            correction_welds: {type: integer}
            warning_count: {type: integer}
            warnings: {type: string, description: "The first 20, one a line."}
        outputs: {type: array, items: {$ref: "#/components/schemas/V2Tensor"}}
