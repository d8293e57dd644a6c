-- love FOLDER SHADER PICTURE OUT [NAME=NUMBER,...]...: draws the picture through the shader.
local function read(path)
    return assert(io.open(path, "rb")):read("*a")
end

function love.errorhandler(message)
    io.stderr:write(message, "\n")
    os.exit(1)
end

local picture, shader, out

function love.load(arguments)
    picture = love.graphics.newImage(love.filesystem.newFileData(read(arguments[2]), "in.png"))
    love.window.setMode(picture:getDimensions())
    shader, out = love.graphics.newShader(read(arguments[1])), arguments[3]
    for i = 4, #arguments do
        local name, text = arguments[i]:match("(.*)=(.*)")
        local numbers = {}
        for number in text:gmatch("[^,]+") do table.insert(numbers, tonumber(number)) end
        if shader:hasUniform(name) then
            shader:send(name, #numbers == 0 and picture or #numbers == 1 and numbers[1] or numbers)
        end
    end
end

function love.draw()
    love.graphics.setShader(shader)
    love.graphics.draw(picture)
    love.graphics.captureScreenshot(function(screen)
        assert(io.open(out, "wb")):write(screen:encode("png"):getString())
        love.event.quit()
    end)
end
